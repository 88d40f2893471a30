/** What a schedule's policy asks of the scheduler. */

import type { Policy } from '../../wire/schedule-policy.js';
import type { Entry } from '../model.js';

/** The most slots that one schedule can have at the gate. */
export const MAX_WAITING = 1000;

export function limitsOverlap(policy: Policy | undefined): boolean {
  return (policy?.overlap ?? 'allow') !== 'allow';
}

/** Whether a slot must first look at other runs. */
export function isGated(policy: Policy | undefined): boolean {
  return limitsOverlap(policy) || policy?.pauseAfterFailures !== undefined || Boolean(policy?.dependsOn?.length);
}

/** Whether its runs must be followed to their end even when no slot waits. */
export function needsOutcomes({ schedule, notes }: Entry): boolean {
  return schedule.policy?.pauseAfterFailures !== undefined || notes.hasDependents === true;
}

export function remembersRuns(entry: Entry): boolean {
  return limitsOverlap(entry.schedule.policy) || needsOutcomes(entry);
}

export function runsLeft({ schedule, notes }: Pick<Entry, 'schedule' | 'notes'>): number {
  return (schedule.policy?.maxRuns ?? Number.POSITIVE_INFINITY) - (notes.starts ?? 0);
}

/** Catch-up and backfill fill only half of the gate, and then wait: they need not overflow, nor crowd others out. */
export function roomForReplay({ notes }: Entry): number {
  return Math.max(0, MAX_WAITING / 2 - (notes.waiting ?? 0));
}
