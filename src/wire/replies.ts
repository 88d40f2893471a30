/** Reply shapes that many routes share. */

import { z } from 'zod';
import { Refusal } from '../common/errors.js';
import { listOf } from './collections.js';

export const MAX_BULK_SIZE = 1000;

export const errorReply = z
  .object({
    status: z.int(),
    message: z.string(),
    retryable: z.boolean(),
    error: z.string().optional(),
    validationErrors: z.array(z.object({ path: z.string(), message: z.string() })).optional(),
  })
  .meta({ id: 'Error' });
export type ErrorReply = z.output<typeof errorReply>;

export const bulkReply = z
  .object({ bulkSuccessfulResults: z.array(z.string()), bulkErrorResults: z.record(z.string(), z.string()) })
  .meta({ id: 'BulkReply' });
export type BulkReply = z.output<typeof bulkReply>;

export function bulkOf<Item extends z.ZodType>(item: Item): z.ZodArray<Item> {
  const size = `must list 1 to ${MAX_BULK_SIZE} items`;
  return listOf(item).min(1, size).max(MAX_BULK_SIZE, size);
}

/** Acts on each id in turn. A refusal goes into the reply; any other fault ends the request. */
export async function inBulk(ids: readonly string[], act: (id: string) => Promise<unknown>): Promise<BulkReply> {
  const done: string[] = [];
  const refused: [string, string][] = [];
  for (const id of new Set(ids)) {
    try {
      await act(id);
      done.push(id);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refused.push([id, error.message]);
    }
  }
  return { bulkSuccessfulResults: done, bulkErrorResults: Object.fromEntries(refused) };
}

export interface Page<Item> {
  totalHits: number;
  results: Item[];
}

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ totalHits: z.ZodInt; results: z.ZodArray<Item> }> {
  return z.object({ totalHits: z.int(), results: z.array(item) });
}
