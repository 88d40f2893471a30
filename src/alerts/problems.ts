/** Which events are problems, and the words and fields that describe each. */

import { SECOND } from '../common/clock.js';
import type { SkipReason } from '../wire/slots.js';
import { type Alert, type Problem, SERVER, type Subject, type Success } from './model.js';

const LONGEST_REASON = 1000;
const BLOCKED_AFTER_SLOTS = 3;

export const iso = (time: number): string => new Date(time).toISOString();

const shortened = (text: string | undefined): string | undefined =>
  text?.slice(0, LONGEST_REASON).toWellFormed().replaceAll('\0', ' ');

/** `words` follow the schedule's name. */
export function scheduleProblem(
  { orgId, scheduleName }: Subject,
  words: string,
  fields: Omit<Problem, keyof Subject | 'headline'>,
): Problem {
  const headline = `Schedule "${scheduleName}" ${words}`;
  return { orgId, scheduleName, headline, ...fields, reason: shortened(fields.reason) };
}

export interface EndedRun extends Subject {
  executionId: string;
  slot: number;
  origin: string;
  state: string;
  workflowId?: string;
  reason?: string;
  failedTask?: string;
}

/** A terminated run is no problem: a person or an overlap rule asked for that. */
export function problemOfRun(run: EndedRun): Problem | undefined {
  const { executionId, slot, origin, state: outcome, workflowId, reason } = run;
  if (outcome === 'not-started' || (outcome === 'unknown' && workflowId === undefined)) {
    const details = { executionId, scheduledTime: slot };
    return scheduleProblem(run, `failed to start its slot of ${iso(slot)}`, {
      type: 'start-failed',
      slot,
      reason,
      details,
    });
  }
  if (outcome !== 'failed' && outcome !== 'timed-out') return undefined;
  const failedTask = shortened(run.failedTask);
  const which = origin === 'cron' ? 'its run' : `a ${origin === 'rerun' ? 'rerun' : `${origin} run`}`;
  const where = failedTask ? `, at task "${failedTask}"` : '';
  return scheduleProblem(run, `${outcome === 'failed' ? 'failed' : 'timed out'} in ${which} of ${iso(slot)}${where}`, {
    type: 'run-failed',
    slot,
    workflowId,
    reason,
    details: { executionId, scheduledTime: slot, origin, outcome, workflowId, failedTask },
  });
}

export function successOfRun({ orgId, scheduleName, slot, origin, state, workflowId }: EndedRun): Success | undefined {
  return state === 'completed' ? { orgId, scheduleName, slot, workflowId, isCron: origin === 'cron' } : undefined;
}

export interface SkippedSlots {
  reason: SkipReason;
  detail: string;
  firstSlot: number;
  lastSlot: number;
  count?: number;
  /** Cron slots in a row, these included, that were skipped for overlap, a dependency or a concurrency limit. */
  blockedInARow?: number;
  blockedBy?: { workflowId?: string; scheduleName?: string };
}

export function problemOfSkip(subject: Subject, skip: SkippedSlots): Problem | undefined {
  const { reason, detail, firstSlot, lastSlot, count, blockedInARow = 0, blockedBy } = skip;
  if (reason === 'missed' && count !== 0) {
    const slots =
      count === 1 ? `its slot of ${iso(firstSlot)}` : `${count ?? 'many'} slots, ${iso(firstSlot)} to ${iso(lastSlot)}`;
    const details = { firstSlot, lastSlot, count };
    return scheduleProblem(subject, `missed ${slots}`, { type: 'slots-missed', slot: lastSlot, details });
  }
  if (blockedInARow < BLOCKED_AFTER_SLOTS) return undefined;
  const { workflowId, scheduleName } = blockedBy ?? {};
  const obstacle = workflowId ? `run ${workflowId} is still running` : detail;
  return scheduleProblem(subject, `has skipped ${blockedInARow} slots in a row, because ${obstacle}`, {
    type: 'schedule-blocked',
    slot: lastSlot,
    workflowId,
    details: {
      lastSlot,
      count: blockedInARow,
      skipReason: reason,
      blockingWorkflowId: workflowId,
      blockingSchedule: scheduleName,
    },
  });
}

export function problemOfPause(subject: Subject, reason: string, now: number): Problem {
  return scheduleProblem(subject, 'paused itself', { type: 'schedule-paused', slot: now, reason, details: {} });
}

export function problemOfPass({ id, state, error }: { id: string; state: string; error?: string }): Problem {
  const headline = `A pass of the cleaner ended as ${state}`;
  const details = { passId: id, state };
  return { ...SERVER, type: 'cleanup-failed', slot: 0, headline, reason: shortened(error), details };
}

/** `step` is in milliseconds, and negative when the clock went back. */
export function problemOfClockStep(step: number): Problem {
  const seconds = Math.round(Math.abs(step) / SECOND);
  const headline =
    step < 0
      ? `The clock jumped back by ${seconds} s. Schedules return to slots that they had missed, and no slot starts twice`
      : `The clock jumped forward by ${seconds} s, or the machine slept. The slots in between count as an outage`;
  return { ...SERVER, type: 'clock-stepped', slot: 0, headline, details: { step: Math.round(step) } };
}

export function recovery(success: Success, closed: readonly Alert[]): Problem {
  const { slot, workflowId } = success;
  const counted = closed.map(
    ({ problem, occurrences }) => problem.type + (occurrences > 1 ? ` (${occurrences} times)` : ''),
  );
  return scheduleProblem(success, `succeeded again in its run of ${iso(slot)}. This closes ${counted.join(', ')}`, {
    type: 'recovered',
    slot,
    workflowId,
    details: {
      scheduledTime: slot,
      workflowId,
      alertIds: closed.map(({ id }) => id),
      alertTypes: closed.map(({ problem }) => problem.type),
    },
  });
}
