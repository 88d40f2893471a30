/** What became of a slot, in a word and in a sentence. */

import { asSentence } from '../api/api-error.js';
import type { ScheduledRun } from '../api/types.js';
import type { Verdict } from '../components/status.js';

export type Outcome = ScheduledRun['outcome'];
type SkipReason = NonNullable<ScheduledRun['skipReason']>;

export const OUTCOMES: Record<Outcome, Verdict> = {
  completed: { label: 'Completed', tone: 'good' },
  failed: { label: 'Failed', tone: 'bad' },
  'timed-out': { label: 'Timed out', tone: 'bad' },
  'not-started': { label: 'Failed to start', tone: 'bad' },
  terminated: { label: 'Terminated', tone: 'warn' },
  unknown: { label: 'Unknown', tone: 'warn' },
  running: { label: 'Running', tone: 'busy' },
  waiting: { label: 'Waiting', tone: 'busy' },
  skipped: { label: 'Skipped', tone: 'quiet' },
};

export const isOutcome = (text: string): text is Outcome => Object.hasOwn(OUTCOMES, text);
export const ALL_OUTCOMES: Outcome[] = Object.keys(OUTCOMES).filter(isOutcome);
export const FAILURES: Outcome[] = ['failed', 'timed-out', 'not-started'];

const SKIPPED: Record<SkipReason, string> = {
  missed: 'The scheduler was down or behind, and the slot was too late to run',
  paused: 'The schedule was paused',
  overlap: 'An earlier run was still going',
  calendar: 'A calendar excludes the date',
  dependency: 'A schedule that it depends on did not complete in time',
  concurrency: 'Its concurrency group was full',
  cancelled: 'It was cancelled while it waited',
};

const WAITING: Partial<Record<SkipReason, string>> = {
  overlap: 'It starts when the earlier run has ended',
  dependency: 'It starts when the schedules that it depends on have completed',
  concurrency: 'It starts when its concurrency group has room',
};

export function outcomeOf({ outcome, skipReason }: ScheduledRun): Verdict {
  if (outcome === 'waiting' && !skipReason) return { label: 'Starting', tone: 'busy' };
  if (outcome === 'skipped' && skipReason === 'missed') return { label: 'Missed', tone: 'warn' };
  return OUTCOMES[outcome];
}

/** Why a slot failed, waits or was skipped. Empty when there is nothing to explain. */
export function explanationOf({ outcome, skipReason, reason, failedTask }: ScheduledRun): string {
  if (outcome === 'skipped' && skipReason === 'paused' && reason && !/paused/i.test(reason)) {
    return `${SKIPPED.paused}: ${reason}`;
  }
  const standard = skipReason && (outcome === 'waiting' ? WAITING : SKIPPED)[skipReason];
  if (failedTask) return `Task ${failedTask}${reason ? `: ${reason}` : ' failed'}`;
  return asSentence(reason || standard || '');
}

export function countsInWords(counts: Partial<Record<Outcome, number>>): string {
  return ALL_OUTCOMES.flatMap((outcome) =>
    counts[outcome] ? `${counts[outcome].toLocaleString('en')} ${OUTCOMES[outcome].label.toLowerCase()}` : [],
  ).join(', ');
}
