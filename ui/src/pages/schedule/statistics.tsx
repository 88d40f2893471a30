/** How a schedule has done over the last 90 days. */

import { Stack } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { answer, api } from '../../api/client.js';
import { serverNow } from '../../api/connection.js';
import { Figure, Figures } from '../../components/facts.js';
import { Loaded } from '../../components/loaded.js';
import { Panel } from '../../components/panel.js';
import { Ago, ZonedTime } from '../../components/times.js';
import { countsInWords } from '../../schedule-words/outcome.js';
import { formatDuration } from '../../time/format.js';
import { lastDays, OutcomeGrid } from './outcome-grid.js';

const DAYS = 90;

/** Rounds down, so that only a schedule without any failure shows 100%. */
const percentOf = (share: number): string => `${Math.floor(share * 1000 + 1e-9) / 10}%`;

export function Statistics({ name, zone }: { name: string; zone: string }): ReactNode {
  const days = lastDays(DAYS, serverNow(), zone);
  const query = { from: days[0]?.from, zoneId: zone };
  const stats = useQuery({
    queryKey: ['stats', name, query],
    queryFn: () => answer(api.GET('/api/scheduler/schedules/{name}/stats', { params: { path: { name }, query } })),
    placeholderData: keepPreviousData,
  });
  return (
    <Panel title={`Last ${DAYS} days`} description="Choose a day to list its slots.">
      <Loaded query={stats}>
        {({ counts, successRate, medianDuration, p95Duration, lastSuccess, days: outcomes }) => (
          <Stack gap="md">
            <Figures>
              <Figure label="Success rate" note={countsInWords(counts)}>
                {successRate === undefined ? 'No finished run' : percentOf(successRate)}
              </Figure>
              <Figure
                label="Median duration"
                note={p95Duration !== undefined && `95% within ${formatDuration(p95Duration)}`}
              >
                {medianDuration === undefined ? 'None' : formatDuration(medianDuration)}
              </Figure>
              <Figure
                label="Last success"
                note={
                  lastSuccess && (
                    <>
                      Slot of <ZonedTime at={lastSuccess.scheduledTime} zone={zone} />
                    </>
                  )
                }
              >
                {lastSuccess ? <Ago at={lastSuccess.endTime ?? lastSuccess.scheduledTime} /> : 'None'}
              </Figure>
            </Figures>
            <OutcomeGrid days={days} outcomes={outcomes} zone={zone} />
          </Stack>
        )}
      </Loaded>
    </Panel>
  );
}
