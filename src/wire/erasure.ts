/** The request and the report of an erasure. */

import { z } from 'zod';
import { flag, withoutNulls } from './fields.js';
import { correlationId, requiredReason, workflowIds } from './legal-holds.js';

/** Unknown keys are refused, so that a misspelt `dryrun` erases nothing. */
export const erasureQuery = z.strictObject({ dryRun: flag.default(false) });

export const erasureRequest = withoutNulls(
  z
    .strictObject({
      reason: requiredReason.describe('Kept in the audit, so it should hold no personal data'),
      workflowIds: workflowIds.optional(),
      correlationId: correlationId.optional(),
      dryRun: flag.optional().describe('The same as `dryRun` in the query'),
    })
    .refine((given) => (given.workflowIds === undefined) !== (given.correlationId === undefined), {
      message: 'Give either workflowIds or a correlationId',
    }),
);
export type ErasureRequest = z.output<typeof erasureRequest>;

const REMAINDER_KINDS = [
  'running',
  'held',
  'polled',
  'changed',
  'failed',
  'not-found',
  'parent',
  'archive-file',
  'schedule',
  'change-log',
] as const;

const remainder = z.object({
  kind: z.enum(REMAINDER_KINDS),
  id: z.string().describe("A workflow's id, a file, a schedule's name, or a change-log entry's id"),
  message: z.string(),
});
export type Remainder = z.output<typeof remainder>;

export const erasureReport = z
  .object({
    id: z.string().describe('The `passId` of its audit entries'),
    dryRun: z.boolean(),
    erased: z.int().describe('Stored workflows that were deleted'),
    wouldErase: z.int().describe('In a dry run, those that would be'),
    deletedEarlier: z.int().describe('Workflows that were gone already, and whose remaining data is cleared'),
    workflowIds: z.array(z.string()).describe('The first 1,000 of both'),
    recordsCleared: z.int().describe('Schedule records whose input is cleared'),
    notReached: z.array(remainder).describe('What may still hold the data: the first 1,000 of each kind'),
    notReachedByKind: z.partialRecord(z.enum(REMAINDER_KINDS), z.int()),
    more: z.boolean().describe('It stopped at the limit of one request. Repeat the request to erase the rest'),
    warnings: z.array(z.string()),
  })
  .meta({ id: 'ErasureReport' });
export type ErasureReport = z.output<typeof erasureReport>;
