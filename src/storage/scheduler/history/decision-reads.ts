/** What the policies read of the history. These work on the pool, in a transaction and on a reader. */

import { sql } from 'kysely';
import { RETRIABLE } from '../../../scheduler/history/outcomes.js';
import type { HistoryKey, HistoryRow } from '../../../scheduler/history/row.js';
import type { KnownSlots } from '../../../scheduler/history/slot-status.js';
import { keyOf, type ScheduleKey, type Span } from '../../../scheduler/model.js';
import type { Sql } from '../../database.js';
import { ofSchedules } from '../conditions.js';
import {
  historyBy,
  isOpen,
  newestOfEach,
  ofKey,
  readHistory,
  readUnsettled,
  stateAmong,
  withUnsettled,
} from './fragments.js';
import type { StoredRow } from './rows.js';

/** How far back an overlap rule looks for a run that was retried on an attached server since it was last checked. */
const [RECENT_RUNS, RETRIABLE_RUNS] = [50, 5];

/** Leaves out the rows of deleted schedules that had the same name. */
export function belongingTo(keys: readonly HistoryKey[], rows: readonly HistoryRow[]): HistoryRow[] {
  const incarnations = new Map(keys.map((key) => [keyOf(key), key.incarnation]));
  return rows.filter((row) => row.incarnation === '' || incarnations.get(keyOf(row)) === row.incarnation);
}

export async function openRows(database: Sql, keys: readonly HistoryKey[]): Promise<HistoryRow[]> {
  if (keys.length === 0) return [];
  const named = ofSchedules(database, keys);
  const unsettled = await readUnsettled(database, named);
  const rows = await readHistory(
    database,
    sql`SELECT * FROM ${historyBy(database, 'open')} WHERE ${named} AND ${isOpen}`,
  );
  return belongingTo(keys, withUnsettled(unsettled, rows));
}

export async function rowsAt(database: Sql, key: HistoryKey, slots: readonly number[]): Promise<HistoryRow[]> {
  if (slots.length === 0) return [];
  const these = sql<boolean>`${ofKey(key)} AND ${database.oneOf('slot', slots)}`;
  const unsettled = await readUnsettled(database, these);
  const query = sql<StoredRow>`SELECT * FROM ${historyBy(database, 'schedule')} WHERE ${these} AND state <> 'skipped'`;
  return withUnsettled(unsettled, await readHistory(database, query));
}

/** Of each schedule: its latest run, and the latest few that did not complete. */
export async function revivableRuns(database: Sql, keys: readonly HistoryKey[]): Promise<HistoryRow[]> {
  if (keys.length === 0) return [];
  const ranked = sql`SELECT *, row_number() OVER (PARTITION BY org_id, schedule_name, ${stateAmong(RETRIABLE)}
      ORDER BY start_time DESC) AS place
    FROM (${newestOfEach(database, keys, sql`1 = 1`, RECENT_RUNS)}) recent
    WHERE ${stateAmong([...RETRIABLE, 'completed'])}`;
  const wanted = sql`place <= CASE WHEN state = 'completed' THEN 1 ELSE ${sql.lit(RETRIABLE_RUNS)} END`;
  return readHistory(database, sql`SELECT * FROM (${ranked}) ranked WHERE ${wanted}`);
}

export async function knownSlots(database: Sql, key: HistoryKey, { from, to }: Span): Promise<KnownSlots> {
  const these = sql<boolean>`${ofKey(key)} AND slot BETWEEN ${from} AND ${to}`;
  const unsettled = await readUnsettled(database, these);
  const { rows } = await sql<Pick<StoredRow, 'slot' | 'state'>>`
    SELECT slot, state FROM ${historyBy(database, 'schedule')} WHERE ${these} AND state <> 'skipped'`.execute(
    database.query,
  );
  // Read last, so that it covers whatever was pruned before the rows were read.
  const start = await database.query
    .selectFrom('schedule_history_start')
    .select('complete_from')
    .where(ofSchedules(database, [key]))
    .executeTakeFirst();
  return { rows: [...unsettled, ...rows], completeFrom: start?.complete_from ?? 0 };
}

export async function lastIncarnation(
  database: Sql,
  { orgId, scheduleName }: ScheduleKey,
): Promise<string | undefined> {
  const latest = sql<{ incarnation: string }>`SELECT incarnation FROM ${historyBy(database, 'schedule')}
    WHERE org_id = ${orgId} AND schedule_name = ${scheduleName} ORDER BY created_time DESC LIMIT 1`;
  return (await latest.execute(database.query)).rows[0]?.incarnation;
}

export async function lastSuccessBefore(database: Sql, key: HistoryKey, slot: number): Promise<number | undefined> {
  const { rows } = await sql<{ slot: number }>`SELECT slot FROM ${historyBy(database, 'schedule')}
    WHERE ${ofKey(key)} AND slot < ${slot} AND state = 'completed' ORDER BY slot DESC LIMIT 1`.execute(database.query);
  return rows[0]?.slot;
}

export function cronSkipsAfter(database: Sql, key: HistoryKey, time: number): Promise<HistoryRow[]> {
  const skips = sql`state = 'skipped' AND origin = 'cron' AND coalesce(last_slot, slot) > ${time}`;
  return readHistory(database, sql`SELECT * FROM ${historyBy(database, 'schedule')} WHERE ${ofKey(key)} AND ${skips}`);
}
