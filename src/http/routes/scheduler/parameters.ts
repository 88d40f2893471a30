/** Parameters that several of the scheduler's routes take. */

import { z } from 'zod';
import type { Detail } from '../../../scheduler/catalog.js';
import type { ListOptions } from '../../../scheduler/service/schedule-lists.js';
import { flag, integer, plainText } from '../../../wire/fields.js';
import { withRevision } from '../../../wire/ownership.js';
import { MAX_TIMES } from '../../../wire/schedule.js';

export const BASE = '/api/scheduler';
export const SCHEDULE = `${BASE}/schedules/:name`;
export const MAX_PAGE_SIZE = 10_000;

/** Any text may be looked up: what is no valid name is simply not found. */
export const soughtName = plainText(1000);
export const named = z.object({ name: soughtName });

export const howManyTimes = integer(0, MAX_TIMES).default(5);

export const paging = { start: integer(0, 2 ** 31 - 1).default(0), size: integer(0, MAX_PAGE_SIZE).default(100) };

export const summary = flag
  .default(false)
  .describe("Leaves each start request's `input`, `taskToDomain` and `workflowDef` empty, which keeps the reply small");

export const withTags = flag.default(false).describe('Adds `tags` to each schedule');

export const listParameters = { summary, withTags, withRevision };

export function listOptionsOf(query: z.output<z.ZodObject<typeof listParameters>>): ListOptions {
  return { ...query, detail: detailOf(query) };
}

export const detailOf = (query: { summary: boolean }): Detail => (query.summary ? 'summary' : 'whole');
