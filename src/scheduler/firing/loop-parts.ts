/** What the firing loops share: their parts, and the question whether there is work. */

import { type Clock, MINUTE } from '../../common/clock.js';
import { waitAtMost } from '../../common/lifecycle.js';
import type { DueQueue } from '../due-queue.js';
import type { Plan } from '../plan/plan.js';
import type { Planner } from '../planner.js';
import type { Capacity } from './capacity.js';
import type { SlotPath } from './slot-path.js';

/** The sleep when all that is due is locked by other nodes. */
export const WHILE_LOCKED = 10;
/** Every loop looks for work at least this often, whether or not it hears of a change. */
export const LONGEST_SLEEP = MINUTE;

export interface LoopParts {
  queue: DueQueue;
  planner: Planner;
  capacity: Capacity;
  path: SlotPath;
  clock: Clock;
}

/** How long to sleep before there is work that can be done; 0 when there is some now. */
export async function timeUntilWork(
  { queue, capacity, clock }: LoopParts,
  nextTime: number | undefined,
  longest: number,
): Promise<number> {
  const wait = (nextTime ?? Infinity) - clock.now();
  if (wait > 0) return Math.min(wait, longest);
  return capacity.room() === 0 || (await queue.isFiringPaused()) ? Math.min(longest, 100) : 0;
}

/** Whether the plan leaves work that could be due before the loops look again by themselves. */
export function needsWake({ after: { phase, backlogTime, admissionTime }, claims }: Plan, now: number): boolean {
  const dueTime = phase.kind === 'on-time' ? phase.dueTime : phase.kind === 'paused' ? phase.resumeTime : undefined;
  const isSoon = (time = Infinity): boolean => time < now + 2 * LONGEST_SLEEP;
  return claims.length > 0 || isSoon(dueTime) || isSoon(backlogTime) || isSoon(admissionTime);
}

/** Waits for `work`, but not for so long that one slow start holds up other schedules. Undefined if it is not done. */
export function briefly<Result>(clock: Clock, work: Promise<Result>): Promise<Result | undefined> {
  return waitAtMost(clock, 250, work);
}
