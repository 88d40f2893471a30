/** The change log, as the API shows it. */

import { z } from 'zod';
import { instant, integer, plainText } from './fields.js';

const CHANGE_KINDS = ['schedule', 'calendar', 'scheduler', 'rules', 'hold', 'legal-hold', 'workflow', 'task'] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

const CHANGE_ACTIONS = [
  'create',
  'update',
  'delete',
  'pause',
  'resume',
  'tags',
  'owner',
  'rollback',
  'run',
  'rerun',
  'backfill',
  'cancel-backfill',
  'cancel-slot',
] as const;
export type ChangeAction = (typeof CHANGE_ACTIONS)[number];

const changeEntry = z
  .object({
    id: z.int(),
    time: z.int(),
    actor: z.string().describe('Who asked. Empty when credentials are off; `downbeat` for an automatic change.'),
    address: z.string().optional().describe("The client's IP address."),
    kind: z
      .enum(CHANGE_KINDS)
      .describe('`scheduler` is the pause of all firing; `workflow` and `task` are definitions.'),
    name: z.string(),
    action: z.enum(CHANGE_ACTIONS),
    revision: z
      .int()
      .optional()
      .describe('The revision that this change made, for a schedule, a calendar or the rules.'),
    before: z.unknown().optional().describe('Absent when it did not exist before.'),
    after: z.unknown().optional().describe('Absent when it was deleted. For a run or a backfill, what was requested.'),
  })
  .meta({ id: 'ChangeEntry' });
export type ChangeEntry = z.output<typeof changeEntry>;

export const changeQuery = z.object({
  kind: z.enum(CHANGE_KINDS).optional(),
  name: plainText(1000).optional(),
  actor: plainText(1000).optional(),
  from: instant.optional().describe('Only changes at or after this time'),
  to: instant.optional().describe('Only changes at or before this time'),
  size: integer(1, 1000).default(100),
  after: integer(1, Number.MAX_SAFE_INTEGER).optional().describe('The `next` of the previous page'),
});
export type ChangeQuery = z.output<typeof changeQuery>;

export const changePage = z.object({
  results: z.array(changeEntry),
  next: z.string().optional().describe('Pass it as `after` for the next page. Absent on the last page.'),
});
