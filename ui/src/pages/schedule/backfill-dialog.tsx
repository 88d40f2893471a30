/** Runs the slots of a past range, after a dry run has shown what that will do. */

import { Checkbox, Select, SimpleGrid, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { problemAt } from '../../api/api-error.js';
import { answer, api } from '../../api/client.js';
import { serverNow } from '../../api/connection.js';
import { useIdempotencyHeader } from '../../api/idempotency.js';
import type { Backfill } from '../../api/types.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { InstantField } from '../../components/instant-field.js';
import { Notice } from '../../components/notice.js';
import { OVERLAP_WORDS } from '../../schedule-words/state.js';
import { countOf, DAY, formatNumber, MINUTE } from '../../time/format.js';

type Overlap = keyof typeof OVERLAP_WORDS;

interface Range {
  from: number | undefined;
  to: number | undefined;
}

interface Request extends Range {
  onlyMissing: boolean;
  /** Undefined uses the schedule's rule. */
  overlap?: Overlap;
}

interface BackfillDialogProps {
  schedule: { name: string };
  zone: string;
  /** A range of skipped slots to start from. */
  skipped?: Range;
  onClose(): void;
}

const isOverlap = (text: string): text is Overlap => Object.hasOwn(OVERLAP_WORDS, text);
const OVERLAP_OPTIONS = Object.entries(OVERLAP_WORDS).map(([value, label]) => ({ value, label }));
const losesRuns = ({ overlapEffect }: Backfill): boolean => overlapEffect === 'skips' || overlapEffect === 'terminates';

async function send(
  name: string,
  { from, to, ...rest }: Request & { dryRun?: boolean },
  headers = {},
): Promise<Backfill> {
  if (from === undefined || to === undefined) throw new Error('Enter both ends of the range.');
  const body = { from, to, ...rest };
  return answer(api.POST('/api/scheduler/schedules/{name}/backfill', { params: { path: { name } }, headers, body }));
}

/** Until the user chooses a rule, slots are queued wherever the schedule's own rule would skip or terminate. */
async function dryRun(name: string, request: Request): Promise<Backfill> {
  const plan = await send(name, { ...request, dryRun: true });
  return request.overlap === undefined && losesRuns(plan) ? dryRun(name, { ...request, overlap: 'buffer-all' }) : plan;
}

function lastDay(): Range {
  const to = Math.floor(serverNow() / MINUTE) * MINUTE;
  return { from: to - DAY, to };
}

export function BackfillDialog({ schedule: { name }, zone, skipped, onClose }: BackfillDialogProps): ReactNode {
  const [request, setRequest] = useState<Request>(() => ({
    ...(skipped ?? lastDay()),
    onlyMissing: skipped !== undefined,
  }));
  const change = (changes: Partial<Request>): void => setRequest({ ...request, ...changes });
  const [counted] = useDebouncedValue(request, 250);
  const count = useQuery({
    queryKey: ['backfill-count', name, counted],
    queryFn: () => dryRun(name, counted),
    refetchInterval: false,
    gcTime: 0,
  });
  const plan = counted === request ? count.data : undefined;
  const overlap = request.overlap ?? plan?.overlap;
  const headers = useIdempotencyHeader(request);
  const start = useMutation({ mutationFn: () => send(name, { ...request, overlap }, headers) });
  const [fromError, toError] = [problemAt(count.error, 'from'), problemAt(count.error, 'to')];
  const runs =
    plan &&
    (plan.overlapEffect === 'skips'
      ? `Backfill ${countOf(plan.slots, 'slot')}`
      : `Start ${countOf(plan.slots, 'run')}`);
  return (
    <ActionDialog
      title={`Backfill ${name}`}
      confirm={(plan?.slots && runs) || 'Start'}
      size="32rem"
      disabled={!plan?.slots}
      action={start}
      onClose={onClose}
    >
      <Text>Runs the slots in this range, including both ends. Times are in {zone}.</Text>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <InstantField
          label="From"
          data-autofocus
          zone={zone}
          value={request.from}
          error={fromError}
          onChange={(from) => change({ from })}
        />
        <InstantField label="To" zone={zone} value={request.to} error={toError} onChange={(to) => change({ to })} />
      </SimpleGrid>
      <Checkbox
        label="Only slots that did not run or did not succeed"
        checked={request.onlyMissing}
        onChange={({ target }) => change({ onlyMissing: target.checked })}
      />
      <Select
        label="While another run is going"
        data={OVERLAP_OPTIONS}
        value={overlap ?? null}
        allowDeselect={false}
        onChange={(chosen) => chosen && isOverlap(chosen) && change({ overlap: chosen })}
      />
      {count.error ? (
        !fromError && !toError && <Notice tone="bad">{count.error.message}</Notice>
      ) : (
        <Notice tone={plan && losesRuns(plan) ? 'warn' : 'busy'}>{plan ? planInWords(plan) : 'Counting…'}</Notice>
      )}
    </ActionDialog>
  );
}

function planInWords({ slots, onlyMissing, alreadyRan, alreadySucceeded = 0, leftOut, overlapNote }: Backfill): string {
  const reasons = {
    succeeded: leftOut?.succeeded,
    'still running': leftOut?.running,
    waiting: leftOut?.waiting,
    'with an unknown outcome': leftOut?.unknown,
    'older than the history': leftOut?.beforeHistory,
  };
  const omitted = Object.entries(reasons).flatMap(([reason, count]) =>
    count ? `${formatNumber(count)} ${reason}` : [],
  );
  return [
    onlyMissing ? `${countOf(slots, 'slot')} to run.` : `The range holds ${countOf(slots, 'slot')}.`,
    !onlyMissing &&
      alreadyRan &&
      `${formatNumber(alreadyRan)} already ran (${formatNumber(alreadySucceeded)} successfully), and will run again.`,
    omitted.length > 0 && `Left out: ${omitted.join(', ')}.`,
    overlapNote,
  ]
    .filter(Boolean)
    .join(' ');
}
