/** The progress of a schedule's backfills: all that run, and the last few that have ended. */

import { Button, Group, Progress, Stack, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { answer, api } from '../../api/client.js';
import { Allowed } from '../../api/permissions.js';
import { LIVE } from '../../api/query-client.js';
import type { Backfill } from '../../api/types.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { Panel } from '../../components/panel.js';
import { Status, type Verdict, verdictOf } from '../../components/status.js';
import { countsInWords, FAILURES } from '../../schedule-words/outcome.js';
import { countOf, formatNumber, formatTime, SECOND } from '../../time/format.js';

const LATEST = 2;

const isRunning = ({ state }: Backfill): boolean => state === 'RUNNING';

/** A backfill is COMPLETED once it has started every slot, which says nothing of how the runs went. */
function statusOf({ state, outcomes }: Backfill): Verdict {
  if (state !== 'COMPLETED' || !outcomes) return verdictOf(state);
  if (FAILURES.some((outcome) => outcomes[outcome])) return { label: 'Has failures', tone: 'bad' };
  if (outcomes.running || outcomes.waiting) return verdictOf('RUNNING');
  return outcomes.terminated || outcomes.unknown || !outcomes.completed
    ? { label: 'Ended', tone: 'warn' }
    : verdictOf(state);
}

export function Backfills({ name, zone }: { name: string; zone: string }): ReactNode {
  const { data = [] } = useQuery({
    queryKey: ['backfills', name],
    queryFn: () => answer(api.GET('/api/scheduler/schedules/{name}/backfill', { params: { path: { name } } })),
    refetchInterval: ({ state }) => (state.data?.some(isRunning) ? SECOND : LIVE),
  });
  const shown = data
    .toSorted((one, other) => other.createTime - one.createTime)
    .filter((backfill, index) => index < LATEST || isRunning(backfill));
  if (shown.length === 0) return null;
  return (
    <Panel title="Backfills">
      <Stack gap="md">
        {shown.map((backfill) => (
          <BackfillProgress key={backfill.id} backfill={backfill} zone={zone} />
        ))}
      </Stack>
    </Panel>
  );
}

function BackfillProgress({ backfill, zone }: { backfill: Backfill; zone: string }): ReactNode {
  const { id = '', scheduleName: name, from, to, slots, started, skipped, remaining, outcomes } = backfill;
  const [isAsking, setAsking] = useState(false);
  const cancel = useMutation({
    mutationFn: () =>
      answer(api.DELETE('/api/scheduler/schedules/{name}/backfill/{id}', { params: { path: { name, id } } })),
  });
  return (
    <Stack gap={6}>
      <Group gap="xs">
        <Status {...statusOf(backfill)} />
        <Text flex="1 1 14rem">
          {formatTime(from, zone)} to {formatTime(to, zone)} ({zone})
        </Text>
        <Text c="dimmed">
          {formatNumber(started)} of {formatNumber(slots)} started{skipped > 0 && `, ${formatNumber(skipped)} skipped`}
        </Text>
        {isRunning(backfill) && (
          <Allowed to="operate">
            <Button variant="default" size="compact-xs" onClick={() => setAsking(true)}>
              Stop
            </Button>
          </Allowed>
        )}
      </Group>
      {outcomes && (
        <Text size="xs" c="dimmed">
          {countsInWords(outcomes)}
        </Text>
      )}
      {isRunning(backfill) && (
        <Progress size="sm" aria-label="Backfill progress" value={(100 * (started + skipped)) / Math.max(1, slots)} />
      )}
      {isAsking && (
        <ActionDialog
          title="Stop this backfill?"
          confirm="Stop the backfill"
          destructive
          action={cancel}
          onClose={() => setAsking(false)}
        >
          <Text>The remaining {countOf(remaining, 'slot')} will not start. Runs that have begun go on.</Text>
        </ActionDialog>
      )}
    </Stack>
  );
}
