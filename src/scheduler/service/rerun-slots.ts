/** Which slots a rerun may run: the one that was asked for, and those that its dependents skipped because of it. */

import { BATCH_BYTES } from '../../common/batches.js';
import { Conflict, InvalidInput } from '../../common/errors.js';
import type { RerunRequest } from '../../wire/runs.js';
import type { ScheduleReader } from '../due-queue.js';
import { isGoing } from '../history/row.js';
import { slotStatusesOf } from '../history/slot-status.js';
import type { StoredSchedule } from '../model.js';
import { isStillToCome } from '../plan/dependencies.js';
import { Timetable } from '../plan/timetable.js';
import type { Context } from './context.js';

const MOST_DEPENDENT_SLOTS = 500;

const iso = (time: number): string => new Date(time).toISOString();

export async function checkRerun(
  reader: ScheduleReader,
  entry: StoredSchedule,
  { scheduledTime: slot, force }: Pick<RerunRequest, 'scheduledTime'> & Partial<RerunRequest>,
  now: number,
): Promise<void> {
  const rows = await reader.rowsAt(entry, [slot]);
  const which = `The slot of ${iso(slot)}`;
  if (rows.length === 0) {
    if (slot > now) throw InvalidInput.at('scheduledTime', `must be in the past, but is ${iso(slot)}`);
    const timetable = new Timetable(entry.schedule);
    if (timetable.next(slot - 1) !== slot) {
      const earlier = timetable.previous(slot);
      const hint = earlier === undefined ? '' : `. The slot before it is ${iso(earlier)}`;
      throw InvalidInput.at('scheduledTime', `${iso(slot)} is not a slot of '${entry.scheduleName}'${hint}`);
    }
  }
  if (rows.some(isGoing)) throw new Conflict(`${which} is still running. Wait for it to end, or terminate it`);
  if (rows.some(({ state }) => state === 'waiting') || isStillToCome(entry, [], slot)) {
    throw new Conflict(`${which} is already waiting to start`);
  }
  const latest = rows.toSorted((a, b) => b.createdTime - a.createdTime)[0];
  if (latest?.state === 'unknown' && !force) {
    throw new Conflict(`${which} has an unknown outcome, so it may have run. To run it again anyway, send force: true`);
  }
}

/** The slots, by schedule name, that direct and indirect dependents skipped for a dependency and have not run since. */
export async function skippedDependents(
  context: Context,
  upstream: StoredSchedule,
  slot: number,
): Promise<Map<string, number[]>> {
  const { queue, catalog } = context;
  const found = new Map<string, number[]>();
  const toFollow = [{ upstream, slot }];
  for (const { upstream, slot } of toFollow) {
    const timetable = new Timetable(upstream.schedule);
    if (timetable.next(slot - 1) !== slot) continue;
    const to = Math.min((timetable.next(slot) ?? Infinity) - 1, context.clock.now());
    const names = await queue.referrers(upstream.orgId, 'schedule', upstream.scheduleName);
    for (const dependent of (await catalog.summaries(upstream.orgId, names)).entries) {
      const own = found.get(dependent.scheduleName) ?? [];
      for await (const skipped of skippedSlots(context, dependent, slot, to)) {
        if (own.includes(skipped)) continue;
        found.set(dependent.scheduleName, own);
        own.push(skipped);
        if (toFollow.push({ upstream: dependent, slot: skipped }) <= MOST_DEPENDENT_SLOTS + 1) continue;
        throw tooMany(`would run more than ${MOST_DEPENDENT_SLOTS} slots`);
      }
    }
  }
  // One transaction reads them all, with their inputs.
  const sizes = await catalog.sizes(upstream.orgId, [...found.keys()], 'whole');
  if ([...sizes.values()].reduce((sum, bytes) => sum + bytes, 0) > BATCH_BYTES) {
    throw tooMany(`would rerun schedules that together are larger than ${BATCH_BYTES / 2 ** 20} MB`);
  }
  return found;
}

function tooMany(problem: string): InvalidInput {
  return InvalidInput.at('withDependents', `${problem}. Rerun without dependents, and backfill them with onlyMissing`);
}

async function* skippedSlots(
  { history }: Context,
  entry: StoredSchedule,
  from: number,
  to: number,
): AsyncIterable<number> {
  const span = { from, to };
  const query = { orgId: entry.orgId, schedule: entry, states: ['skipped' as const], span, limit: 10_000 };
  const skips = (await history.page(query)).filter(({ skipReason }) => skipReason === 'dependency');
  if (skips.length === 0) return;
  const statusOf = slotStatusesOf({ ...(await history.knownSlots(entry, span)), completeFrom: 0 }, entry, []);
  const timetable = new Timetable(entry.schedule);
  for (const { slot: first, lastSlot = first } of skips.reverse()) {
    let slot = timetable.next(Math.max(first, from) - 1);
    for (; slot !== undefined && slot <= Math.min(lastSlot, to); slot = timetable.next(slot)) {
      if (statusOf(slot) === 'missing') yield slot;
    }
  }
}
