/** Runs the slots of a past range, after a dry run has counted them. */

import { SimpleGrid, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { problemAt } from '../../api/api-error.js';
import { answer, api } from '../../api/client.js';
import { serverNow } from '../../api/connection.js';
import type { Backfill } from '../../api/types.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { InstantField } from '../../components/instant-field.js';
import { Notice } from '../../components/notice.js';
import { countOf, DAY, MINUTE } from '../../time/format.js';
import type { ScheduleDialogProps } from './confirmations.js';

interface Range {
  from: number | undefined;
  to: number | undefined;
}

async function backfill(name: string, { from, to }: Range, dryRun: boolean): Promise<Backfill> {
  if (from === undefined || to === undefined) throw new Error('Give both ends of the range.');
  return answer(
    api.POST('/api/scheduler/schedules/{name}/backfill', { params: { path: { name } }, body: { from, to, dryRun } }),
  );
}

function lastDay(): Range {
  const to = Math.floor(serverNow() / MINUTE) * MINUTE;
  return { from: to - DAY, to };
}

export function BackfillDialog({ schedule, zone, onClose }: ScheduleDialogProps): ReactNode {
  const { name, startWorkflowRequest } = schedule;
  const [range, setRange] = useState(lastDay);
  const [counted] = useDebouncedValue(range, 250);
  const count = useQuery({
    queryKey: ['backfill-count', name, counted],
    queryFn: () => backfill(name, counted, true),
    refetchInterval: false,
    gcTime: 0,
  });
  const start = useMutation({ mutationFn: () => backfill(name, range, false) });
  const slots = counted === range ? count.data?.slots : undefined;
  const [fromError, toError] = [problemAt(count.error, 'from'), problemAt(count.error, 'to')];
  return (
    <ActionDialog
      title={`Backfill ${name}`}
      confirm={slots ? `Start ${countOf(slots, 'run')}` : 'Start'}
      size="32rem"
      disabled={!slots}
      action={start}
      onClose={onClose}
    >
      <Text>
        Starts <b>{startWorkflowRequest.name}</b> for every slot in the range, also those that have run before. Times
        are in {zone}, and both ends count.
      </Text>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <InstantField
          label="From"
          data-autofocus
          zone={zone}
          value={range.from}
          error={fromError}
          onChange={(from) => setRange({ ...range, from })}
        />
        <InstantField
          label="To"
          zone={zone}
          value={range.to}
          error={toError}
          onChange={(to) => setRange({ ...range, to })}
        />
      </SimpleGrid>
      {count.error ? (
        !fromError && !toError && <Notice tone="bad">{count.error.message}</Notice>
      ) : (
        <Notice tone="busy">{slots === undefined ? 'Counting…' : `The range holds ${countOf(slots, 'slot')}.`}</Notice>
      )}
    </ActionDialog>
  );
}
