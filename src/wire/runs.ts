/** The run history: what became of each slot, summaries of it, and the requests that act on one slot. */

import { z } from 'zod';
import { suggestion } from '../common/suggest.js';
import { flag, instant, withoutNulls } from './fields.js';
import { SKIP_REASONS, SLOT_ORIGINS } from './slots.js';

export const OUTCOMES = [
  'waiting',
  'running',
  'completed',
  'failed',
  'timed-out',
  'terminated',
  'not-started',
  'skipped',
  'unknown',
] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** The outcomes that count as a failure of the schedule. A terminated or unknown run is neither failure nor success. */
export const FAILURES: readonly Outcome[] = ['failed', 'timed-out', 'not-started'];

/** Outcomes separated by commas, in any letter case. Conductor's spelling `TIMED_OUT` is accepted too. */
export const outcomeList = z.string().transform((text, context): Outcome[] | undefined => {
  const words = text.split(',').flatMap((word) => word.trim().toLowerCase().replaceAll('_', '-') || []);
  const wrong = words.find((word) => !OUTCOMES.some((outcome) => outcome === word));
  if (wrong !== undefined)
    context.addIssue(`"${wrong.slice(0, 50)}" is not an outcome; ${suggestion(wrong, OUTCOMES)}`);
  return words.length > 0 ? OUTCOMES.filter((outcome) => words.includes(outcome)) : undefined;
});

export const scheduledRun = z
  .object({
    executionId: z.string(),
    scheduleName: z.string(),
    scheduledTime: z.int().describe('The slot. For skipped slots, the first of them.'),
    origin: z.enum(SLOT_ORIGINS),
    outcome: z.enum(OUTCOMES),
    workflowName: z.string().optional(),
    workflowId: z.string().optional(),
    zoneId: z.string().optional(),
    startTime: z.int().optional(),
    endTime: z.int().optional(),
    reason: z.string().optional().describe('Why it failed, waits or was skipped, in words.'),
    failedTask: z.string().optional().describe('The name of the task that failed.'),
    skipReason: z
      .enum(SKIP_REASONS)
      .optional()
      .describe('Why it was skipped, or what it waits for. A waiting slot without one is being started.'),
    firstSlot: z.int().optional().describe('Skipped: the first of the consecutive slots that share this row.'),
    lastSlot: z.int().optional(),
    count: z.int().optional().describe('Skipped: the number of slots. Absent when they were too many to count.'),
    madeUp: z.int().optional().describe('How many of its slots a backfill or rerun has completed since.'),
    backfillId: z.string().optional(),
    scheduleDeleted: z.boolean().optional().describe('True when the schedule that it belongs to has been deleted.'),
  })
  .meta({ id: 'ScheduledRun' });
export type ScheduledRun = z.output<typeof scheduledRun>;

export const runPage = z
  .object({
    results: z.array(scheduledRun),
    next: z.string().optional().describe('Pass it as `after` for the next page. Absent on the last page.'),
  })
  .meta({ id: 'RunPage' });
export type RunPage = z.output<typeof runPage>;

export const outcomeCounts = z.record(z.enum(OUTCOMES), z.int()).meta({ id: 'OutcomeCounts' });
export type OutcomeCounts = z.output<typeof outcomeCounts>;

export function noOutcomes(): OutcomeCounts {
  const unsuccessful = { failed: 0, 'timed-out': 0, terminated: 0, 'not-started': 0, skipped: 0, unknown: 0 };
  return { waiting: 0, running: 0, completed: 0, ...unsuccessful };
}

export const scheduleStats = z
  .object({
    scheduleName: z.string(),
    zoneId: z.string().describe('The zone of `days`.'),
    counts: outcomeCounts.describe('Slots by outcome.'),
    successRate: z.number().optional().describe('Completed runs as a share of those with a known end, from 0 to 1.'),
    medianDuration: z.int().optional().describe('Of the completed runs, in milliseconds.'),
    p95Duration: z.int().optional(),
    lastSuccess: scheduledRun.optional().describe('The latest slot that completed, even outside the range.'),
    days: z
      .array(z.object({ date: z.string(), counts: outcomeCounts, medianDuration: z.int().optional() }))
      .describe('The days that have slots, oldest first.'),
  })
  .meta({ id: 'ScheduleStats' });
export type ScheduleStats = z.output<typeof scheduleStats>;

export const PROBLEMS = ['blocked', 'failed', 'paused-itself'] as const;
export type Problem = (typeof PROBLEMS)[number];

export const scheduleProblem = z
  .object({
    scheduleName: z.string(),
    problem: z.enum(PROBLEMS),
    reason: z.string(),
    since: z.int(),
    run: scheduledRun.optional().describe('The run that failed, or the latest slot that was held back.'),
  })
  .meta({ id: 'ScheduleProblem' });
export type ScheduleProblem = z.output<typeof scheduleProblem>;

export const rerunRequest = withoutNulls(
  z.strictObject({
    scheduledTime: instant,
    withDependents: flag.default(false).describe('Also run the slots that dependent schedules skipped because of it.'),
    force: flag.default(false).describe('Confirms the rerun of a slot whose outcome is unknown.'),
  }),
).meta({ id: 'RerunRequest' });
export type RerunRequest = z.output<typeof rerunRequest>;

export const rerunReply = scheduledRun
  .extend({ dependents: z.array(scheduledRun).describe('The slots of dependent schedules that wait for this run.') })
  .meta({ id: 'Rerun' });
export type RerunReply = z.output<typeof rerunReply>;
