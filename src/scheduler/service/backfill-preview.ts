/** What a backfill would do: its slots, those that have run before, and the effect of the overlap rule. */

import { randomUUID } from 'node:crypto';
import { MINUTE } from '../../common/clock.js';
import { InvalidInput } from '../../common/errors.js';
import { giveWay, shouldGiveWay } from '../../common/give-way.js';
import type { Backfill, BackfillRequest } from '../../wire/schedule-history.js';
import type { OverlapRule } from '../../wire/schedule-policy.js';
import { slotStatusesOf } from '../history/slot-status.js';
import type { BackfillJob, StoredSchedule } from '../model.js';
import { runningSlots } from '../plan/start-times.js';
import { Timetable } from '../plan/timetable.js';
import { calendarsFor } from '../planner.js';
import type { Context } from './context.js';

const MAX_BACKFILL_SLOTS = 100_000;
/** A caller's clock may be this far ahead when it asks for everything up to now. */
const CLOCK_TOLERANCE = MINUTE;

export async function jobFor(context: Context, entry: StoredSchedule, asked: BackfillRequest): Promise<BackfillJob> {
  const { orgId, scheduleName, schedule } = entry;
  const { onlyMissing, overlap } = asked;
  const now = context.clock.now();
  const timetable = new Timetable(schedule);
  const firstToCome = timetable.next(Math.max(now + CLOCK_TOLERANCE, asked.from - 1));
  if (firstToCome !== undefined && firstToCome <= asked.to) {
    const slot = new Date(firstToCome).toISOString();
    throw InvalidInput.at('to', `must be in the past: the range includes a slot that has not come yet, at ${slot}`);
  }
  const span = { from: asked.from, to: Math.min(asked.to, Math.max(now, asked.from - 1)) };
  const counts = await countSlots(context, entry, span, onlyMissing);
  const { cronExpression, zoneId, cronSchedules, scheduleStartTime, scheduleEndTime, policy } = schedule;
  const first = timetable.next(span.from - 1);
  return {
    ...{ orgId, scheduleName, id: randomUUID(), ...span, state: 'RUNNING', createTime: now, onlyMissing, overlap },
    timing: { cronExpression, zoneId, cronSchedules, scheduleStartTime, scheduleEndTime, policy },
    cursor: first !== undefined && first <= span.to && !(onlyMissing && counts.slots === 0) ? first : undefined,
    ...{ ...counts, started: 0, skipped: 0, waiting: 0 },
  };
}

async function countSlots(
  { catalog, history, queue }: Context,
  entry: StoredSchedule,
  span: { from: number; to: number },
  onlyMissing = false,
): Promise<Pick<Backfill, 'slots' | 'alreadyRan' | 'alreadySucceeded' | 'leftOut'>> {
  const { orgId, schedule } = entry;
  const backfills = await queue.runningBackfills([entry]);
  const known = await history.knownSlots(entry, span);
  const statusOf = slotStatusesOf(known, entry, backfills);
  const ran = new Set(
    known.rows.flatMap(({ slot, state }) => (['waiting', 'not-started'].includes(state) ? [] : slot)),
  );
  const counts = { missing: 0, succeeded: 0, running: 0, waiting: 0, unknown: 0, beforeHistory: 0 };
  let [all, alreadyRan] = [0, 0];
  const excluded = (await calendarsFor(catalog, [schedule])).of(orgId, schedule);
  for (const slot of runningSlots(new Timetable(schedule), excluded, span.from - 1, span.to)) {
    if (slot > span.to) break;
    if (shouldGiveWay()) await giveWay();
    if (++all > MAX_BACKFILL_SLOTS) {
      throw InvalidInput.at('to', `the range has more than ${MAX_BACKFILL_SLOTS} slots, the limit of one backfill`);
    }
    counts[statusOf(slot)]++;
    if (ran.has(slot)) alreadyRan++;
  }
  const { missing, ...leftOut } = counts;
  const before = { alreadyRan, alreadySucceeded: counts.succeeded };
  return onlyMissing ? { slots: missing, ...before, leftOut } : { slots: all, ...before };
}

/** `going` is the number of the schedule's runs that are going now. */
export function overlapEffectOf(
  rule: OverlapRule,
  slots: number,
  going: number,
): Pick<Backfill, 'overlapEffect' | 'overlapNote'> {
  const inTheWay = slots - 1 + Math.min(going, 1);
  if (rule === 'allow' || slots === 0 || inTheWay === 0) return { overlapEffect: 'none' };
  if (rule === 'buffer-all' || (rule === 'buffer-one' && inTheWay === 1)) {
    return {
      overlapEffect: 'queues',
      overlapNote: 'The slots run one at a time, each after the run before it has ended.',
    };
  }
  const advice = 'With overlap buffer-all, every slot runs in turn.';
  if (rule === 'terminate-previous') {
    const live = going === 1 ? 'the run that is going now' : `the ${going} runs that are going now`;
    const effect = going > 0 ? `This terminates ${live}` : 'Each slot terminates or replaces the one before it';
    const overlapNote = `The overlap rule is terminate-previous. ${effect}, and only the last slot is sure to finish. ${advice}`;
    return { overlapEffect: 'terminates', overlapNote };
  }
  const sure = (rule === 'skip' ? 1 : 2) - Math.min(going, 1);
  const count = sure === 0 ? `all ${slots}` : `up to ${slots - sure} of the ${slots}`;
  const effect = slots === 1 ? 'the slot may be skipped' : `${count} slots may be skipped`;
  return {
    overlapEffect: 'skips',
    overlapNote: `The overlap rule is ${rule}, so ${effect} while another run is going. ${advice}`,
  };
}
