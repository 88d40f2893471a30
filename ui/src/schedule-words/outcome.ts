/** What became of a slot, in a word and in a sentence. */

import { asSentence } from '../api/api-error.js';
import type { SlotRecord } from '../api/types.js';
import { type Verdict, verdictOf } from '../components/status.js';

const SKIPPED: Record<string, string> = {
  missed: 'The scheduler was down or behind, and the slot was too late to run',
  paused: 'The schedule was paused',
  overlap: 'An earlier run was still going',
  calendar: 'A calendar excludes the date',
  dependency: 'A schedule that it depends on did not complete in time',
};

const WAITING: Record<string, string> = {
  overlap: 'It starts when the earlier run has ended',
  dependency: 'It starts when the schedules that it depends on have completed',
};

export function outcomeOf({ state, reason, workflowStatus }: SlotRecord): Verdict {
  switch (state) {
    case 'EXECUTED':
      return workflowStatus ? verdictOf(workflowStatus) : { label: 'Started', tone: 'good' };
    case 'FAILED':
      return { label: 'Failed to start', tone: 'bad' };
    case 'POLLED':
      return { label: 'Starting', tone: 'busy' };
    case 'WAITING':
      return { label: 'Waiting', tone: 'busy' };
    case 'SKIPPED':
      return reason === 'missed' ? { label: 'Missed', tone: 'warn' } : { label: 'Skipped', tone: 'quiet' };
  }
}

/** Why a slot did not start, or has not yet. */
export function explanationOf({ state, reason = '', detail }: SlotRecord): string {
  if (state === 'SKIPPED') return asSentence(detail ?? SKIPPED[reason] ?? reason);
  return asSentence(state === 'WAITING' ? (WAITING[reason] ?? reason) : reason);
}

/** Tells a skip from the record of another origin or state for the same slot. */
export function keyOfRecord({ executionId, state, scheduledTime }: SlotRecord): string {
  return `${executionId} ${state} ${scheduledTime}`;
}
