/** Requests and replies of the routes for named holds, and for what protects one workflow. */

import { z } from 'zod';
import { listOf } from './collections.js';
import { instant, integer, name, plainText, withoutNulls } from './fields.js';

const MAX_IDS = 1000;

export const workflowIds = listOf(name)
  .min(1, 'must list at least one id')
  .max(MAX_IDS, `must list at most ${MAX_IDS} ids`);
export const correlationId = plainText(2000).refine((text) => text.trim() !== '', 'must not be blank');
export const requiredReason = plainText(2000).refine((text) => text.trim() !== '', 'must not be blank');

/** Unknown keys are refused, since a misspelt condition would change what is held. */
export const legalHoldRequest = withoutNulls(
  z.strictObject({
    reason: requiredReason,
    workflowIds: workflowIds.optional(),
    correlationId: correlationId.optional(),
    workflow: name.optional().describe('A glob over workflow names'),
    schedule: name.optional().describe('The name of the schedule that started the workflow'),
    from: instant.optional().describe('Only workflows that ended at or after this time, or have not ended'),
    to: instant.optional().describe('Only workflows that started at or before this time'),
  }),
);
export type LegalHoldRequest = z.output<typeof legalHoldRequest>;
export type HoldConditions = Omit<LegalHoldRequest, 'reason'>;

export const legalHold = z
  .object({
    name: z.string(),
    reason: z.string(),
    workflowIds: z.array(z.string()).optional(),
    correlationId: z.string().optional(),
    workflow: z.string().optional(),
    schedule: z.string().optional(),
    from: z.int().optional(),
    to: z.int().optional(),
    createTime: z.int(),
    createdBy: z.string(),
  })
  .meta({ id: 'LegalHold' });
export type LegalHold = z.output<typeof legalHold>;

export const savedLegalHold = legalHold.extend({ warnings: z.array(z.string()) });
export type SavedLegalHold = z.output<typeof savedLegalHold>;

export const legalHoldParams = z.object({ name });
export const legalHoldsQuery = z.object({ start: integer(0, 1e9).default(0), size: integer(1, 200).default(200) });

const appliedHold = z
  .object({
    name: z.string().optional().describe('Absent for a hold that was placed under /api/retention/holds'),
    workflowId: z.string().describe('The member of the family that the hold matches'),
    reason: z.string(),
    createTime: z.int(),
    createdBy: z.string(),
  })
  .meta({ id: 'AppliedHold' });
export type AppliedHold = z.output<typeof appliedHold>;

export const workflowRetention = z
  .object({
    holds: z.array(appliedHold).describe('The holds on it and on the rest of its family, each once'),
    rule: z.string().optional().describe('The rule that applies to it, in words. Absent until it has finished'),
    expiresAt: z.int().optional().describe('When its whole family has expired. Absent until all have finished'),
    expiresWith: z.string().optional().describe('The relative that expires last, if that is later than its own expiry'),
    keptAsLatest: z.boolean().describe('Whether a `keepLatest` keeps it, or a relative, at any age just now'),
    automatic: z.boolean().describe('Whether the cleaner runs by itself'),
  })
  .meta({ id: 'WorkflowRetention' });
export type WorkflowRetention = z.output<typeof workflowRetention>;
