/** The schedules whose last run failed, that are blocked, or that paused themselves. Shows nothing while all is well. */

import { Button, Group, Text } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { asSentence } from '../../api/api-error.js';
import { answer, api } from '../../api/client.js';
import type { ScheduledRun, ScheduleProblem } from '../../api/types.js';
import { type Column, DataTable } from '../../components/data-table.js';
import { Loaded } from '../../components/loaded.js';
import { Panel } from '../../components/panel.js';
import { RunLink } from '../../components/run-link.js';
import { ScheduleLink } from '../../components/schedule-link.js';
import { Status, type Verdict } from '../../components/status.js';
import { Ago } from '../../components/times.js';
import { explanationOf } from '../../schedule-words/outcome.js';
import { countOf } from '../../time/format.js';
import { SlotActionButton, SlotActionDialog } from '../runs/slot-actions.js';

const SIZES = [5, 200];

const PROBLEMS: Record<ScheduleProblem['problem'], Verdict> = {
  failed: { label: 'Last run failed', tone: 'bad' },
  blocked: { label: 'Blocked', tone: 'warn' },
  'paused-itself': { label: 'Paused itself', tone: 'bad' },
};

function reasonOf({ problem, reason, run }: ScheduleProblem): string {
  return (problem === 'failed' && run && explanationOf(run)) || asSentence(reason);
}

function columnsWith(act: (run: ScheduledRun) => void): Column<ScheduleProblem>[] {
  return [
    { title: 'Schedule', width: '20%', cell: ({ scheduleName }) => <ScheduleLink name={scheduleName} fw={550} /> },
    { title: 'Problem', width: 140, cell: ({ problem }) => <Status {...PROBLEMS[problem]} /> },
    {
      title: 'Reason',
      cell: (row) => (
        <Text lineClamp={2} title={reasonOf(row)}>
          {reasonOf(row)}
        </Text>
      ),
    },
    { title: 'Since', width: 110, cell: ({ since }) => <Ago at={since} /> },
    {
      title: 'Actions',
      kind: 'actions',
      cell: ({ run, problem }) =>
        run && (
          <Group gap="xs" justify="flex-end" wrap="nowrap">
            {problem !== 'blocked' && <SlotActionButton run={run} onClick={() => act(run)} />}
            {run.workflowId && <RunLink id={run.workflowId} short />}
          </Group>
        ),
    },
  ];
}

export function Attention(): ReactNode {
  const [isExpanded, setExpanded] = useState(false);
  const [chosen, setChosen] = useState<ScheduledRun>();
  const size = SIZES[Number(isExpanded)];
  const problems = useQuery({
    queryKey: ['attention', size],
    queryFn: () => answer(api.GET('/api/scheduler/attention', { params: { query: { size } } })),
    placeholderData: keepPreviousData,
  });
  const total = problems.data?.totalHits ?? 0;
  return (
    <>
      {total > 0 && (
        <Panel title="Needs attention" description={countOf(total, 'schedule')} flush>
          <Loaded query={problems}>
            {({ results }) => (
              <>
                <DataTable
                  label="Schedules that need attention"
                  columns={columnsWith(setChosen)}
                  rows={results}
                  keyOf={({ scheduleName }) => scheduleName}
                  wide
                />
                {!isExpanded && total > results.length && (
                  <Group justify="center" p="xs">
                    <Button variant="default" size="xs" onClick={() => setExpanded(true)}>
                      Show more
                    </Button>
                  </Group>
                )}
              </>
            )}
          </Loaded>
        </Panel>
      )}
      {chosen && <SlotActionDialog run={chosen} onClose={() => setChosen(undefined)} />}
    </>
  );
}
