/** Who manages something with `apply --owner`, and the fields that revisions and owners add to replies. */

import { z } from 'zod';
import { listOf } from './collections.js';
import { flag, name } from './fields.js';

export const ownerName = z
  .string()
  .regex(/^\w[\w.@/-]{0,99}$/, 'must be 1 to 100 letters, digits or the characters _ . @ / -, such as team-payments');

export const ownerQuery = z.object({
  owner: ownerName.optional().describe('Marks it as managed by this owner. Answers 409 if another owner manages it'),
  force: flag.default(false).describe('Takes it over from another owner'),
});

export const withRevision = flag.default(false).describe('Adds `revision` to each item');

export const revisionFields = {
  revision: z.int().optional().describe('Only in lists with `withRevision=true`. Elsewhere it is the `ETag` header.'),
  managedBy: z.string().optional().describe('The owner that manages it with `apply --owner`.'),
};

/** Schedules and calendars carry their owner themselves. These cannot: a definition may be stored in Conductor. */
export const OWNED_KINDS = ['workflow', 'task', 'rules'] as const;

const ownedResource = z.object({ kind: z.enum(OWNED_KINDS), name }).meta({ id: 'OwnedResource' });
export type OwnedResource = z.output<typeof ownedResource>;
export const managedResource = z.object({ kind: z.enum(['schedule', 'calendar', ...OWNED_KINDS]), name });
export const ownedResources = listOf(ownedResource).max(1000);

export const ownership = ownedResource.extend({ owner: z.string() }).meta({ id: 'Ownership' });
export type Ownership = z.output<typeof ownership>;

/** The name of the one list of retention rules, in the change log and among owners. */
export const RULES_NAME = 'retention';
