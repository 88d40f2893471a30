/** A warning about input that is accepted, but probably does not do what its author meant. */

import { z } from 'zod';
import { listOf } from './collections.js';
import { MAX_BULK_SIZE } from './replies.js';

export const warning = z
  .object({
    message: z.string().describe('What is wrong, and what to do about it'),
    field: z.string().optional().describe('The dotted path of the field, such as cronSchedules.1.cronExpression'),
    fix: z
      .object({ field: z.string(), value: z.union([z.string(), z.number()]) })
      .optional()
      .describe('Setting this field to this value removes the warning'),
  })
  .meta({ id: 'Warning' });
export type Warning = z.output<typeof warning>;

/** For one schedule or definition. */
export const MAX_WARNINGS = 50;

/** Moves warnings about a nested object to that object's path. */
export function warningsUnder(path: string, warnings: readonly Warning[]): Warning[] {
  return warnings.map(({ message, field, fix }) => ({
    message,
    field: field ? `${path}.${field}` : path,
    ...(fix && { fix: { field: `${path}.${fix.field}`, value: fix.value } }),
  }));
}

/** How a preview or a save's reply carries its warnings. */
export const warningFields = z.object({
  warnings: z.array(z.string()),
  warningDetails: z.array(warning).describe('The same warnings, each with its field and a correction if there is one'),
});

export function asWarningFields(warningDetails: Warning[]): z.output<typeof warningFields> {
  return { warnings: warningDetails.map(({ message }) => message), warningDetails };
}

const itemsOf = (shape: string): z.ZodDefault<z.ZodArray<z.ZodUnknown>> =>
  z.array(z.unknown().describe(shape)).max(MAX_BULK_SIZE, `must list at most ${MAX_BULK_SIZE} items`).default([]);

export const warningsRequest = z
  .strictObject({
    schedules: itemsOf('A SaveScheduleRequest'),
    workflows: itemsOf('A WorkflowDef. The schedules are checked as if it were registered'),
    tasks: itemsOf('A TaskDef'),
    assumeRegistered: listOf(z.object({ name: z.string(), version: z.int().default(1) }))
      .default([])
      .describe('Further workflows that are about to be registered'),
  })
  .meta({ id: 'WarningsRequest' });

const perItem = z.array(z.array(warning)).describe('One list for each item, in order. An invalid item has none');
export const warningsReply = z
  .object({ schedules: perItem, workflows: perItem, tasks: perItem })
  .meta({ id: 'Warnings' });
export type WarningsReply = z.output<typeof warningsReply>;
