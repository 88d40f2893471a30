/** Whether the slot of another schedule that one of ours depends on has completed. */

import { HOUR } from '../../common/clock.js';
import { millisecondsOf, type Policy } from '../../wire/schedule-policy.js';
import { type HistoryRow, isGoing, newestFirst } from '../history/row.js';
import type { BackfillJob, StoredSchedule } from '../model.js';
import { Timetable } from './timetable.js';

const DEFAULT_TIMEOUT = HOUR;

export type DependencyStatus =
  | { kind: 'met' }
  | { kind: 'pending'; scheduleName: string }
  | { kind: 'failed'; scheduleName: string; detail: string };

/** What is known of a schedule that others depend on. */
export interface Upstream {
  entry: StoredSchedule;
  backfills: readonly BackfillJob[];
  /** Its runs and waiting slots at the times that are needed. */
  rows: readonly HistoryRow[];
}

/** The upstream slot that a slot at `time` depends on. */
export function neededSlot(upstream: StoredSchedule, time: number): number | undefined {
  return new Timetable(upstream.schedule).previous(time);
}

export function dependencyStatusOf(
  waiting: HistoryRow,
  policy: Policy | undefined,
  upstreamOf: (name: string) => Upstream | undefined,
  now: number,
): DependencyStatus {
  let status: DependencyStatus = { kind: 'met' };
  for (const { schedule: scheduleName, timeout = DEFAULT_TIMEOUT } of policy?.dependsOn ?? []) {
    const upstream = upstreamOf(scheduleName);
    const state = upstream ? stateOf(upstream, waiting.slot) : 'cannot be read';
    if (state === 'completed') continue;
    if (state !== 'pending') return { kind: 'failed', scheduleName, detail: `'${scheduleName}' ${state}` };
    // A rerun was asked to follow its upstream's rerun, however long that takes.
    if (waiting.origin !== 'rerun' && now - waiting.createdTime >= millisecondsOf(timeout)) {
      return { kind: 'failed', scheduleName, detail: `'${scheduleName}' did not complete in time` };
    }
    if (status.kind === 'met') status = { kind: 'pending', scheduleName };
  }
  return status;
}

/** Whether the cursor or a backfill has yet to reach this slot, and will offer it. */
export function isStillToCome(entry: StoredSchedule, backfills: readonly BackfillJob[], slot: number): boolean {
  const { paused, pausedUntil = Infinity } = entry.schedule;
  const { postponed, advanced } = entry.past;
  if (postponed?.includes(slot)) return true;
  const isAhead = entry.cursor !== undefined && entry.cursor <= slot && !advanced?.includes(slot);
  const unclaimed = isAhead && !(paused && slot < pausedUntil);
  return unclaimed || backfills.some(({ cursor, to }) => cursor !== undefined && cursor <= slot && slot <= to);
}

/** `completed`, `pending`, or words for why it never will complete. */
function stateOf({ entry, backfills, rows }: Upstream, time: number): string {
  const slot = neededSlot(entry, time);
  if (slot === undefined) return 'has no earlier slot';
  const runs = rows.filter((row) => row.slot === slot).sort(newestFirst);
  if (runs.some(({ state }) => state === 'completed')) return 'completed';
  if (isStillToCome(entry, backfills, slot) || runs.some((row) => isGoing(row) || row.state === 'waiting')) {
    return 'pending';
  }
  const which = `its slot of ${new Date(slot).toISOString()}`;
  const outcome = runs[0]?.state.toUpperCase().replace('-', '_');
  return outcome ? `did not complete ${which} (${outcome})` : `did not run ${which}`;
}
