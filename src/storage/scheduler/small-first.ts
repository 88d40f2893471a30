/**
 * Bounds a claim by bytes without slowing a herd. Small rows are taken by number in one statement. Large ones only fill
 * the room that is left, smallest first, so that schedules with large inputs never make the others late.
 */

import { type Expression, type RawBuilder, type SqlBool, sql } from 'kysely';
import { firstBatchOf } from '../../common/batches.js';
import type { ClaimLimits } from '../../scheduler/record-store.js';

/** A full batch of such rows stays within `BATCH_BYTES`. */
const SMALL_ROW = 16 * 1024;
const MOST_LARGE_ROWS = 128;

export interface SizedReads<Row, Key> {
  /** The column that may be large. Neither database reads a value to measure it. */
  column: string;
  /** The due rows that meet the condition, in their usual order. */
  read(condition: Expression<SqlBool>, limit: number): Promise<Row[]>;
  /** The keys of the due rows that meet the condition, in order of `bytes`. */
  measure(
    condition: Expression<SqlBool>,
    bytes: RawBuilder<number>,
    limit: number,
  ): Promise<(Key & { bytes: number })[]>;
  among(keys: readonly Key[]): Expression<SqlBool>;
}

export async function readSmallFirst<Row, Key>(limits: ClaimLimits, reads: SizedReads<Row, Key>): Promise<Row[]> {
  const bytes = sql<number>`coalesce(octet_length(${sql.ref(reads.column)}), 0)`;
  const small = await reads.read(sql`${bytes} <= ${sql.lit(SMALL_ROW)}`, limits.rows);
  const room = Math.min(limits.rows - small.length, MOST_LARGE_ROWS);
  if (room <= 0 || limits.bytes <= 0) return small;
  const sizes = await reads.measure(sql`${bytes} > ${sql.lit(SMALL_ROW)}`, bytes, room);
  const large = firstBatchOf(sizes, { bytes: limits.bytes, bytesOf: (size) => size.bytes });
  return large.length === 0 ? small : [...small, ...(await reads.read(reads.among(large), large.length))];
}
