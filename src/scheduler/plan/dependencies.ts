/** Whether the slot of another schedule that one of ours depends on has completed. */

import { HOUR } from '../../common/clock.js';
import { millisecondsOf, type Policy } from '../../wire/schedule-policy.js';
import type { ObservedRun } from '../due-queue.js';
import type { BackfillJob, Entry, WaitingSlot } from '../model.js';
import { isOver, type Statuses, statusOf } from './runs.js';
import { Timetable } from './timetable.js';

const DEFAULT_TIMEOUT = HOUR;

export type Verdict = { kind: 'met' } | { kind: 'pending' } | { kind: 'failed'; detail: string };

/** What is known of a schedule that others depend on. */
export interface Upstream {
  entry: Entry;
  backfills: readonly BackfillJob[];
  waiting: readonly WaitingSlot[];
  runs: readonly ObservedRun[];
}

/** The upstream slot that a slot at `time` depends on. */
export function neededSlot(upstream: Entry, time: number): number | undefined {
  return new Timetable(upstream.schedule).previous(time);
}

export function judgeDependencies(
  slot: WaitingSlot,
  policy: Policy | undefined,
  upstreamOf: (name: string) => Upstream | undefined,
  statuses: Statuses,
  now: number,
): Verdict {
  let verdict: Verdict = { kind: 'met' };
  for (const { schedule, timeout = DEFAULT_TIMEOUT } of policy?.dependsOn ?? []) {
    const upstream = upstreamOf(schedule);
    const state = upstream ? stateOf(upstream, slot.time, statuses) : 'cannot be read';
    if (state === 'completed') continue;
    if (state !== 'pending') return { kind: 'failed', detail: `'${schedule}' ${state}` };
    if (now - slot.since >= millisecondsOf(timeout)) {
      return { kind: 'failed', detail: `'${schedule}' did not complete in time` };
    }
    verdict = { kind: 'pending' };
  }
  return verdict;
}

/** `completed`, `pending`, or words for why it never will complete. */
function stateOf({ entry, backfills, waiting, runs }: Upstream, time: number, statuses: Statuses): string {
  const slot = neededSlot(entry, time);
  if (slot === undefined) return 'has no earlier slot';
  const outcomes = runs.filter((run) => run.slot === slot).map((run) => statusOf(run, statuses));
  if (outcomes.includes('COMPLETED')) return 'completed';

  const { paused, pausedUntil = Number.POSITIVE_INFINITY } = entry.schedule;
  const unclaimed = entry.cursor !== undefined && entry.cursor <= slot && !(paused && slot < pausedUntil);
  const toBeBackfilled = backfills.some(({ cursor, to }) => cursor !== undefined && cursor <= slot && slot <= to);
  const atTheGate = waiting.some((other) => other.time === slot);
  if (unclaimed || toBeBackfilled || atTheGate || !outcomes.every(isOver)) return 'pending';

  const which = `its slot of ${new Date(slot).toISOString()}`;
  return outcomes[0] ? `did not complete ${which} (${outcomes[0]})` : `did not run ${which}`;
}
