/** Parameters that several of the scheduler's routes take. */

import { z } from 'zod';
import type { Detail } from '../../../scheduler/catalog.js';
import { flag, integer, plainText } from '../../../wire/fields.js';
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

export const detailOf = (query: { summary: boolean }): Detail => (query.summary ? 'summary' : 'whole');
