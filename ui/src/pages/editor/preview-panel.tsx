/** What the timing in the editor would really do. The server works it out, so it cannot differ from what will run. */

import { Divider, Stack, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { hasStatus } from '../../api/api-error.js';
import { serverNow } from '../../api/connection.js';
import { fetchPreview } from '../../api/lookups.js';
import { LIVE } from '../../api/query-client.js';
import type { Policy, Preview, Schedule, Timing } from '../../api/types.js';
import { useLastError } from '../../components/loaded.js';
import { NextRuns } from '../../components/next-runs.js';
import { Notice } from '../../components/notice.js';
import { Panel } from '../../components/panel.js';
import { isAllAtFields } from './field-errors.js';
import { MonthView } from './month-view.js';

export interface LivePreview {
  /** Absent while the timing is refused. */
  data: (Preview & { timing: Timing }) | undefined;
  error: Error | null;
}

const SHOWN = 5;
const MOST_TIMES = 1000;

/** The timing in the answer is bounded by the first and last run, so that the month heeds a pause and `maxRuns` too. */
async function previewOf(
  timing: Timing & { policy: Policy },
  stored: Schedule | undefined,
): Promise<NonNullable<LivePreview['data']>> {
  const { maxRuns, inputs: _, ...policy } = timing.policy;
  const count = maxRuns === undefined ? SHOWN : MOST_TIMES;
  // A slot that falls in a timed pause does not run.
  const after = stored?.pausedUntil && stored.pausedUntil > serverNow() ? stored.pausedUntil - 1 : undefined;
  const { times, ...preview } = await fetchPreview(timing, { count, after, schedule: stored?.name });
  const slots = preview.slots?.map(({ scheduledTime }) => scheduledTime).sort((a, b) => a - b) ?? times;
  const scheduleStartTime = after ? slots[0] : timing.scheduleStartTime;
  const scheduleEndTime = times.length < count ? slots.at(-1) : timing.scheduleEndTime;
  return {
    ...preview,
    times: times.slice(0, SHOWN),
    timing: { ...timing, scheduleStartTime, scheduleEndTime, policy },
  };
}

/** Only the keys of the policy that the preview shows count, so that a half-typed dependency does not blank the preview. */
export function usePreview(
  { policy, ...rest }: Timing & { policy?: Policy },
  stored: Schedule | undefined,
): LivePreview {
  const timing = {
    ...rest,
    policy: {
      daylightSaving: policy?.daylightSaving,
      excludeCalendars: policy?.excludeCalendars,
      onExcluded: policy?.onExcluded,
      inputs: policy?.inputs,
      maxRuns: policy?.maxRuns,
    },
  };
  const typed = JSON.stringify(timing);
  const [settled] = useDebouncedValue(typed, 150);
  const query = useQuery({
    queryKey: ['preview', settled],
    queryFn: () => previewOf(timing, stored),
    enabled: typed === settled,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => !hasStatus(state.error, 400) && LIVE,
  });
  const error = useLastError(query);
  return { data: error ? undefined : query.data, error };
}

interface PreviewPanelProps {
  preview: LivePreview;
  zone: string;
  /** The pause in words, possibly empty. Undefined when the schedule is not paused. */
  pause: string | undefined;
}

export function PreviewPanel({ preview: { data, error }, zone, pause }: PreviewPanelProps): ReactNode {
  if (!data) {
    return (
      <Panel title="Next runs">
        <Text c="dimmed">
          {error
            ? isAllAtFields(error)
              ? 'They appear once the timing is valid.'
              : error.message
            : 'Working them out…'}
        </Text>
      </Panel>
    );
  }
  return (
    <Stack gap="sm">
      {pause !== undefined && (
        <Notice tone="warn" title="Paused">
          {pause && `${pause}. `}It stays paused when you save. These runs start only once it is resumed.
        </Notice>
      )}
      <Panel title="Next runs" flush>
        <NextRuns times={data.times} slots={data.slots?.map(({ scheduledTime }) => scheduledTime)} zone={zone} />
        {data.times.length > 0 && (
          <>
            <Divider color="var(--line)" />
            <MonthView timing={data.timing} zone={zone} first={data.times[0]} />
          </>
        )}
      </Panel>
    </Stack>
  );
}
