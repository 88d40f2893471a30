/** A schedule as it is sent and as it is shown, with its tags and previews. */

import { z } from 'zod';
import { CronError, parseExpression, parseZone } from '../cron/index.js';
import { listOf } from './collections.js';
import { flag, instant, name, plainText, withoutNulls } from './fields.js';
import { revisionFields } from './ownership.js';
import { policy } from './schedule-policy.js';
import { startWorkflowRequest } from './start-request.js';
import { warningFields } from './warnings.js';

const MAX_CRONS = 100;
const MAX_TAGS = 100;
export const MAX_TIMES = 1000;
export const MAX_NOTE_LENGTH = 10_000;

/** Text that `parse` accepts. Empty text passes, and means "unset". */
function parsedBy(parse: (text: string) => unknown): z.ZodString {
  return z.string().superRefine((text, context) => {
    try {
      if (text !== '') parse(text);
    } catch (error) {
      if (!(error instanceof CronError)) throw error;
      context.addIssue({ code: 'custom', message: error.message });
    }
  });
}

export const cronExpression = parsedBy(parseExpression);
export const zoneId = parsedBy(parseZone);

/** No URL can reach these: routes take the first two, and clients resolve the dots away. */
const UNREACHABLE_NAMES = ['search', 'tags', '.', '..'];

const timingFields = {
  cronExpression: cronExpression.optional(),
  zoneId: zoneId.optional(),
  cronSchedules: listOf(
    withoutNulls(z.object({ cronExpression: cronExpression.min(1, 'is required'), zoneId: zoneId.optional() })),
  )
    .max(MAX_CRONS)
    .default([]),
  scheduleStartTime: instant.optional(),
  scheduleEndTime: instant.optional(),
  policy: policy.optional(),
};
export type TimingInput = z.output<z.ZodObject<typeof timingFields>>;

function checkTiming(timing: TimingInput, context: z.RefinementCtx): void {
  const { cronExpression, cronSchedules, scheduleStartTime, scheduleEndTime } = timing;
  if (!cronExpression && cronSchedules.length === 0) {
    context.addIssue({ code: 'custom', path: ['cronExpression'], message: 'is required' });
  }
  if (scheduleStartTime && scheduleEndTime && scheduleEndTime < scheduleStartTime) {
    context.addIssue({ code: 'custom', path: ['scheduleEndTime'], message: 'lies before scheduleStartTime' });
  }
}

export const timingInput = withoutNulls(z.object(timingFields).superRefine(checkTiming));

export const scheduleFields = {
  name: name.refine((text) => !UNREACHABLE_NAMES.includes(text), 'is reserved: no URL could reach such a schedule'),
  ...timingFields,
  startWorkflowRequest,
  description: plainText(MAX_NOTE_LENGTH).optional(),
  runCatchupScheduleInstances: flag.default(false),
  paused: flag.optional(),
  pausedReason: plainText(MAX_NOTE_LENGTH).optional(),
  pausedUntil: instant.optional(),
  createdBy: plainText(255).optional(),
  updatedBy: plainText(255).optional(),
};

/** Checked only when they are saved, because Conductor's clients send tags that a plain save ignores. */
const tagsOnRequest = z.unknown().optional().describe('A list of tags. Ignored without `withTags=true` or `owner`.');

export const scheduleInput = withoutNulls(
  z.object({ ...scheduleFields, tags: tagsOnRequest }).superRefine(checkTiming),
).meta({
  id: 'SaveScheduleRequest',
});
export type ScheduleInput = z.output<typeof scheduleInput>;

export const schedule = z
  .object({
    name: z.string(),
    cronExpression: z.string().optional(),
    zoneId: z.string(),
    cronSchedules: z.array(z.object({ cronExpression: z.string(), zoneId: z.string() })),
    startWorkflowRequest,
    description: z.string().optional(),
    scheduleStartTime: z.int().optional(),
    scheduleEndTime: z.int().optional(),
    runCatchupScheduleInstances: z.boolean(),
    policy: policy.optional(),
    paused: z.boolean(),
    pausedReason: z.string().optional(),
    pausedUntil: z.int().optional(),
    nextRunTime: z.int().optional().describe('Absent when no further slot will start.'),
    ...revisionFields,
    pausedByOwner: z
      .boolean()
      .optional()
      .describe("The pause came from its owner's files, and ends when they drop it."),
    createTime: z.int(),
    updatedTime: z.int(),
    createdBy: z.string(),
    updatedBy: z.string(),
    unreadable: z.string().optional().describe('Why the stored row cannot be read. Save over it or delete it.'),
  })
  .meta({ id: 'Schedule' });
export type Schedule = z.output<typeof schedule>;

/** The warning fields are present only when there are warnings. */
export const savedSchedule = schedule.extend(warningFields.partial().shape).meta({ id: 'SavedSchedule' });
export type SavedSchedule = z.output<typeof savedSchedule>;

export const tag = withoutNulls(
  z.object({ key: name, value: plainText(255).default(''), type: plainText(50).optional() }),
).meta({ id: 'Tag' });
export type Tag = z.output<typeof tag>;
export const tags = listOf(tag).max(MAX_TAGS);

export const scheduleWithTags = schedule
  .extend({ tags: z.array(tag).optional().describe('Only with `withTags=true`.') })
  .meta({ id: 'ScheduleWithTags' });
const previewedSlot = z.object({
  scheduledTime: z.int().describe('The original slot, which differs from its time when a calendar moves it.'),
  inputs: z
    .record(z.string(), z.union([z.string(), z.number(), z.null()]))
    .optional()
    .describe('The values of `policy.inputs`, if every earlier run succeeds.'),
});

export const preview = z
  .object({
    description: z.string(),
    times: z.array(z.int()),
    slots: z
      .array(previewedSlot)
      .optional()
      .describe('One for each of `times`, with `policy.onExcluded` or `policy.inputs`.'),
    ...warningFields.shape,
  })
  .meta({ id: 'Preview' });
export type Preview = z.output<typeof preview>;
