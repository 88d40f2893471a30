/** What a schedule's policy asks of the scheduler. */

import { millisecondsOf, type OverlapRule, type Policy } from '../../wire/schedule-policy.js';
import type { Slot, StoredSchedule } from '../model.js';

/** The most slots of one schedule that can wait for admission. */
export const MAX_WAITING = 1000;
/** The bytes of start requests that one schedule may claim at a time. */
const CLAIMED_BYTES = 256 * 1024;

/** Why a slot is missed. */
export const TOO_LATE = 'later than the catch-up window';
export const STILL_OWED = 'still owed when the schedule was changed';
export const DOWN_OR_BEHIND = 'the scheduler was down or behind, and catch-up is off';

export function catchUpWindowOf({ schedule: { policy } }: Pick<StoredSchedule, 'schedule'>): number {
  return policy?.catchUpWindow === undefined ? Number.POSITIVE_INFINITY : millisecondsOf(policy.catchUpWindow);
}

export function overlapRuleOf(policy: Policy | undefined, slot: Pick<Slot, 'overlap'> = {}): OverlapRule {
  return slot.overlap ?? policy?.overlap ?? 'allow';
}

/** Whether the slot may start only after a look at other runs. */
export function needsAdmission(policy: Policy | undefined, slot: Slot): boolean {
  return overlapRuleOf(policy, slot) !== 'allow' || checksMoreThanOverlap(policy);
}

export function limitsOnlyOverlap(policy: Policy | undefined): boolean {
  return overlapRuleOf(policy) !== 'allow' && !checksMoreThanOverlap(policy);
}

function checksMoreThanOverlap(policy: Policy | undefined): boolean {
  return policy?.pauseAfterFailures !== undefined || Boolean(policy?.concurrency || policy?.dependsOn?.length);
}

/** Whether the admission loop acts on its runs, even when no slot waits. */
export function followsRuns(policy: Policy | undefined): boolean {
  return policy?.pauseAfterFailures !== undefined || policy?.timeout !== undefined || policy?.concurrency !== undefined;
}

export function runsLeft({ schedule, counters }: Pick<StoredSchedule, 'schedule' | 'counters'>): number {
  return (schedule.policy?.maxRuns ?? Infinity) - (counters.starts ?? 0);
}

/** Each start copies the request, so a schedule with a large input starts fewer slots at a time. */
export function mostStartsAtOnce({ bytes }: StoredSchedule): number {
  return Math.max(1, Math.floor(CLAIMED_BYTES / bytes));
}

/** Catch-up and backfill use only half of the waiting places, so they neither overflow nor crowd other slots out. */
export function roomForReplay(entry: StoredSchedule): number {
  return Math.min(mostStartsAtOnce(entry), Math.max(0, MAX_WAITING / 2 - (entry.counters.waiting ?? 0)));
}
