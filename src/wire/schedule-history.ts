/** What became of a schedule's slots: records, backfills, and the summaries that the web page shows. */

import { z } from 'zod';
import { flag, instant, withoutNulls } from './fields.js';
import { OUTCOMES, outcomeCounts, scheduledRun } from './runs.js';
import { schedule, tag } from './schedule.js';
import { OVERLAP_RULES } from './schedule-policy.js';
import { SLOT_ORIGINS } from './slots.js';
import { startWorkflowRequest, workflowStatus } from './start-request.js';

export const RECORD_STATES = ['POLLED', 'EXECUTED', 'FAILED'] as const;
export type RecordState = (typeof RECORD_STATES)[number];

/** As Conductor has it. */
export const executionRecord = z
  .object({
    executionId: z.string(),
    scheduleName: z.string(),
    scheduledTime: z.int(),
    executionTime: z.int(),
    state: z.enum(RECORD_STATES),
    workflowName: z.string().optional(),
    workflowId: z.string().optional(),
    reason: z.string().optional(),
    zoneId: z.string().optional(),
    startWorkflowRequest: startWorkflowRequest.optional(),
  })
  .meta({ id: 'ExecutionRecord' });
export type ExecutionRecord = z.output<typeof executionRecord>;

/** As our own routes have it: also slots that did not start, or that wait to be admitted. */
export const slotRecord = executionRecord
  .extend({
    state: z.enum([...RECORD_STATES, 'SKIPPED', 'WAITING']),
    origin: z.enum(SLOT_ORIGINS),
    reason: z
      .string()
      .optional()
      .describe('SKIPPED and WAITING: missed, paused, overlap, calendar, dependency, concurrency or cancelled.'),
    detail: z.string().optional().describe('SKIPPED and WAITING: the reason in words.'),
    firstSlot: z.int().optional().describe('SKIPPED: the first of the consecutive slots that share this record.'),
    lastSlot: z.int().optional(),
    count: z.int().optional().describe('SKIPPED: absent when the slots were too many to count.'),
    workflowStatus: workflowStatus.optional().describe('The last known one. It stays after the workflow is deleted.'),
    outcome: z.enum(OUTCOMES).optional(),
  })
  .meta({ id: 'SlotRecord' });
export type SlotRecord = z.output<typeof slotRecord>;

export const backfillRequest = withoutNulls(
  z.strictObject({
    from: instant,
    to: instant,
    dryRun: flag.default(false),
    onlyMissing: flag
      .optional()
      .describe('Run only the slots that are known not to have run, or not to have succeeded.'),
    overlap: z.enum(OVERLAP_RULES).optional().describe("Replaces the schedule's overlap rule for these slots."),
  }),
).refine(({ from, to }) => from <= to, { path: ['to'], error: 'lies before "from"' });
export type BackfillRequest = z.output<typeof backfillRequest>;

export const backfill = z
  .object({
    id: z.string().optional().describe('Absent for a dry run.'),
    scheduleName: z.string(),
    from: z.int(),
    to: z.int(),
    state: z.enum(['DRY_RUN', 'RUNNING', 'COMPLETED', 'CANCELLED']),
    slots: z.int().describe('The slots to run: those in the range, less what a calendar or `onlyMissing` leaves out.'),
    started: z.int(),
    skipped: z.int().describe('Skipped by a policy, or cancelled one by one.'),
    remaining: z.int(),
    onlyMissing: z.boolean().optional(),
    overlap: z.enum(OVERLAP_RULES).optional().describe("The backfill's own rule, or else the schedule's."),
    alreadyRan: z
      .int()
      .optional()
      .describe('The slots in the range that had been started before, whatever their outcome.'),
    alreadySucceeded: z.int().optional(),
    leftOut: z
      .object({ succeeded: z.int(), running: z.int(), waiting: z.int(), unknown: z.int(), beforeHistory: z.int() })
      .optional()
      .describe(
        'With `onlyMissing`: the slots that it does not run. `beforeHistory` are older than the complete history.',
      ),
    overlapEffect: z
      .enum(['none', 'queues', 'skips', 'terminates'])
      .optional()
      .describe('In the reply to a start or a dry run: what the overlap rule will do.'),
    overlapNote: z.string().optional().describe('The same in words, unless the effect is `none`.'),
    outcomes: outcomeCounts.optional().describe('What has become of its slots, as far as the history still has them.'),
    createTime: z.int(),
  })
  .meta({ id: 'Backfill' });
export type Backfill = z.output<typeof backfill>;

export const SCHEDULE_STATES = ['active', 'paused', 'ended', 'unreadable'] as const;
export type ScheduleState = (typeof SCHEDULE_STATES)[number];

export const scheduleOverview = z
  .object({
    schedule,
    cronInWords: z.string(),
    state: z.enum(SCHEDULE_STATES),
    tags: z.array(tag),
    lastOutcomes: z.array(slotRecord).describe('Newest first, without the start requests.'),
    lastRuns: z.array(scheduledRun).describe('The same slots, as `/runs` shows them.'),
  })
  .meta({ id: 'ScheduleOverview' });
export type ScheduleOverview = z.output<typeof scheduleOverview>;

export const upcomingLoad = z
  .object({
    from: z.int(),
    to: z.int(),
    total: z.int(),
    minutes: z
      .array(z.object({ time: z.int(), starts: z.int(), schedules: z.array(z.string()).describe('A few of them.') }))
      .describe('The minutes in which something starts, jitter included, in order.'),
  })
  .meta({ id: 'UpcomingLoad' });
export type UpcomingLoad = z.output<typeof upcomingLoad>;

export const scheduleLoad = z
  .object({
    name: z.string(),
    starts: z.int().describe('How often it starts in that minute.'),
    jitterMaxMs: z.int().describe("Its own jitter, or else the server's."),
  })
  .meta({ id: 'ScheduleLoad' });
export type ScheduleLoad = z.output<typeof scheduleLoad>;
