/** Starts per minute over the coming hours, so that a herd can be seen and spread. */

import { Anchor, Code, Group, SegmentedControl, Text } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ChartColumn } from 'lucide-react';
import type { ReactNode } from 'react';
import { answer, api } from '../../api/client.js';
import { serverNow } from '../../api/connection.js';
import { SLOW } from '../../api/query-client.js';
import type { UpcomingLoad } from '../../api/types.js';
import { type Column, DataTable } from '../../components/data-table.js';
import { Empty } from '../../components/empty.js';
import { Figure, Figures } from '../../components/facts.js';
import { Loaded } from '../../components/loaded.js';
import { Page } from '../../components/page.js';
import { Panel } from '../../components/panel.js';
import { ScheduleLink } from '../../components/schedule-link.js';
import { Time } from '../../components/times.js';
import { useQueryString } from '../../components/use-query-string.js';
import { countOf, formatNumber, formatTime, HOUR, MINUTE } from '../../time/format.js';
import { VIEWER_ZONE } from '../../time/zones.js';
import { LoadChart } from './load-chart.js';
import { MinuteDialog } from './minute-dialog.js';

type Minute = UpcomingLoad['minutes'][number];

const RANGES = [1, 6, 24];
const BUSIEST = 8;

const COLUMNS: Column<Minute>[] = [
  { title: 'Minute', cell: ({ time }) => <Time at={time} />, width: 160 },
  { title: 'Starts', cell: ({ starts }) => formatNumber(starts), kind: 'number', width: 80 },
  {
    title: 'Among them',
    cell: ({ time, starts, schedules }) => (
      <Group gap="2px 14px">
        {[...new Set(schedules)].map((name) => (
          <ScheduleLink key={name} name={name} />
        ))}
        <ShowAll time={time} starts={starts} />
      </Group>
    ),
  },
];

function ShowAll({ time, starts }: Pick<Minute, 'time' | 'starts'>): ReactNode {
  const { set } = useQueryString();
  return (
    <Anchor
      component="button"
      fw={550}
      aria-label={`Show all ${countOf(starts, 'start')} at ${formatTime(time)}`}
      onClick={() => set({ minute: String(time) })}
    >
      Show all
    </Anchor>
  );
}

async function fetchLoad(hours: number): Promise<UpcomingLoad> {
  const from = Math.ceil(serverNow() / MINUTE) * MINUTE;
  // The route counts the starts after `from`, and most starts are exactly on a minute.
  const query = { from: from - 1, to: from + hours * HOUR - 1 };
  return { ...(await answer(api.GET('/api/scheduler/load', { params: { query } }))), from };
}

export function LoadPage(): ReactNode {
  const { get, set } = useQueryString();
  const hours = RANGES.find((range) => String(range) === get('hours')) ?? 24;
  const minute = Number(get('minute'));
  const load = useQuery({
    queryKey: ['load', hours],
    queryFn: () => fetchLoad(hours),
    placeholderData: keepPreviousData,
    refetchInterval: SLOW,
  });
  const range = (
    <SegmentedControl
      aria-label="How far ahead"
      data={RANGES.map((count) => ({ value: String(count), label: countOf(count, 'hour') }))}
      value={String(hours)}
      onChange={(chosen) => set({ hours: chosen })}
    />
  );
  return (
    <Page
      title="Upcoming load"
      description={`What is about to start, jitter included. Times are in ${VIEWER_ZONE}.`}
      actions={range}
    >
      <Loaded query={load}>{(data) => <Load load={data} />}</Loaded>
      {minute > 0 && <MinuteDialog key={minute} minute={minute} onClose={() => set({ minute: undefined })} />}
    </Page>
  );
}

function Load({ load }: { load: UpcomingLoad }): ReactNode {
  const busiest = load.minutes.toSorted((one, other) => other.starts - one.starts).slice(0, BUSIEST);
  const [peak] = busiest;
  if (!peak) {
    return (
      <Panel>
        <Empty icon={ChartColumn} title="Nothing starts in this time">
          Active schedules appear here, minute by minute.
        </Empty>
      </Panel>
    );
  }
  const average = load.total / Math.max(1, Math.round((load.to - load.from) / MINUTE));
  return (
    <>
      <Figures>
        <Figure label="Starts" note={`${formatNumber(Number(average.toPrecision(2)))} a minute on average`}>
          {formatNumber(load.total)}
        </Figure>
        <Figure label="Busiest minute" note={<Time at={peak.time} />}>
          {countOf(peak.starts, 'start')}
        </Figure>
      </Figures>
      <Panel title="Starts per minute">
        <LoadChart load={load} />
      </Panel>
      <Panel title="Busiest minutes" flush>
        <DataTable label="Busiest minutes" columns={COLUMNS} rows={busiest} keyOf={({ time }) => time} wide />
      </Panel>
      <Text c="dimmed">
        To spread a peak, choose Show all and give its schedules jitter, or set{' '}
        <Code>conductor.scheduler.jitter-max-ms</Code> for all of them.
      </Text>
    </>
  );
}
