/** The latest records of a schedule, as a chart of lateness and as a timeline. */

import { Button, Code, Group, SegmentedControl, Text } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { CircleCheck, Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import { answer, api } from '../../api/client.js';
import { LIVE, SLOW } from '../../api/query-client.js';
import type { Schedule, SlotRecord } from '../../api/types.js';
import { Empty } from '../../components/empty.js';
import { Loaded } from '../../components/loaded.js';
import { Panel } from '../../components/panel.js';
import { useQueryString } from '../../components/use-query-string.js';
import { countOf } from '../../time/format.js';
import { Lateness } from './lateness.js';
import { Timeline } from './timeline.js';

const FEWEST = 30;
const LIMITS = [FEWEST, 200, 1000];
const VIEWS = [
  { value: 'all', label: 'All' },
  { value: 'not-run', label: 'Did not run' },
];

export function History({ schedule: { name, policy }, zone }: { schedule: Schedule; zone: string }): ReactNode {
  const { get, set } = useQueryString();
  const limit = LIMITS.find((known) => String(known) === get('records')) ?? FEWEST;
  const view = get('show') === 'not-run' ? 'not-run' : 'all';
  const history = useQuery({
    queryKey: ['records', name, limit],
    queryFn: () =>
      answer(api.GET('/api/scheduler/schedules/{name}/executions', { params: { path: { name }, query: { limit } } })),
    placeholderData: keepPreviousData,
    refetchInterval: limit === FEWEST ? LIVE : SLOW,
  });
  const more = history.data?.length === limit ? LIMITS.find((known) => known > limit) : undefined;
  const views = (
    <SegmentedControl
      size="xs"
      aria-label="Slots to show"
      data={VIEWS}
      value={view}
      onChange={(show) => set({ show })}
    />
  );
  return (
    <>
      {history.data && <Lateness records={history.data} zone={zone} hasJitter={Boolean(policy?.jitterMaxMs)} />}
      <Panel title="Timeline" description={`Every slot and what became of it, in ${zone}.`} actions={views} flush>
        <Loaded query={history}>
          {(records) => <Records records={records} zone={zone} onlyNotRun={view === 'not-run'} />}
        </Loaded>
        {more && (
          <Group justify="center" p="sm">
            <Button variant="default" size="xs" onClick={() => set({ records: String(more) })}>
              Look further back
            </Button>
          </Group>
        )}
      </Panel>
      {!more && Boolean(history.data?.length) && (
        <Text size="xs" c="dimmed">
          Older records are pruned. <Code>conductor.scheduler.archival-max-records</Code> says how many stay.
        </Text>
      )}
    </>
  );
}

function Records({
  records,
  zone,
  onlyNotRun,
}: {
  records: SlotRecord[];
  zone: string;
  onlyNotRun: boolean;
}): ReactNode {
  const shown = onlyNotRun ? records.filter(({ state }) => state !== 'EXECUTED') : records;
  if (records.length === 0) {
    return (
      <Empty icon={Hourglass} title="No slot has come due yet">
        Each slot will appear here with its run, or with the reason why it has none.
      </Empty>
    );
  }
  if (shown.length === 0)
    return <Empty icon={CircleCheck} title={`Nothing left out in the last ${countOf(records.length, 'slot')}`} />;
  return <Timeline records={shown} zone={zone} />;
}
