/** `HistoryReader` in SQL, on the database's readers. */

import { sql } from 'kysely';
import { type HistoryKey, type HistoryRow, outcomeOf, type RunState } from '../../../scheduler/history/row.js';
import type { KnownSlots } from '../../../scheduler/history/slot-status.js';
import type { HistoryQuery, HistoryReader, StatsRow, StoredProblem } from '../../../scheduler/history/store.js';
import type { ScheduleKey, Span } from '../../../scheduler/model.js';
import type { Page } from '../../../wire/replies.js';
import { noOutcomes, type OutcomeCounts } from '../../../wire/runs.js';
import type { Database, Sql } from '../../database.js';
import { ofSchedules } from '../conditions.js';
import { belongingTo, knownSlots, lastIncarnation } from './decision-reads.js';
import { allOf, historyBy, newestOfEach, ofKey, readHistory, readUnsettled, withUnsettled } from './fragments.js';
import { readPage } from './pages.js';
import type { StoredRow } from './rows.js';

export class SqlHistoryReader implements HistoryReader {
  private readonly reader: Sql;

  constructor(private readonly database: Database) {
    this.reader = database.reader();
  }

  page(query: HistoryQuery, signal?: AbortSignal): Promise<HistoryRow[]> {
    return readPage(this.database.reader(signal), query);
  }

  async latest(keys: readonly HistoryKey[], limit: number): Promise<HistoryRow[]> {
    const { reader } = this;
    if (keys.length === 0) return [];
    const unsettled = belongingTo(keys, await readUnsettled(reader, ofSchedules(reader, keys)));
    return withUnsettled(unsettled, await readHistory(reader, newestOfEach(reader, keys, sql`1 = 1`, limit)));
  }

  async find(orgId: string, executionIds: readonly string[]): Promise<HistoryRow[]> {
    const { reader } = this;
    if (executionIds.length === 0) return [];
    const these = allOf([reader.oneOf('execution_id', executionIds), sql`org_id || '' = ${orgId}`]);
    const unsettled = await readUnsettled(reader, these);
    return withUnsettled(unsettled, await readHistory(reader, sql`SELECT * FROM schedule_history WHERE ${these}`));
  }

  async liveIncarnations(orgId: string, names: readonly string[]): Promise<Map<string, string | undefined>> {
    const schedules = this.reader.query.selectFrom('workflow_schedule').select(['schedule_name', 'incarnation']);
    const rows = await schedules.where('org_id', '=', orgId).where(this.reader.oneOf('schedule_name', names)).execute();
    return new Map(rows.map((row) => [row.schedule_name, row.incarnation ?? undefined]));
  }

  lastIncarnation(key: ScheduleKey): Promise<string | undefined> {
    return lastIncarnation(this.reader, key);
  }

  async madeUp(rows: readonly HistoryRow[]): Promise<Map<string, number>> {
    const { reader } = this;
    const counts = new Map<string, number>();
    if (rows.length === 0) return counts;
    const spans = rows.map((row) => [
      row.orgId,
      row.scheduleName,
      row.incarnation,
      row.slot,
      row.lastSlot ?? row.slot,
      row.executionId,
    ]);
    const json = JSON.stringify(spans);
    const items =
      reader.dialect === 'sqlite' ? sql`json_each(${json})` : sql`json_array_elements(CAST(${json} AS json))`;
    const found = await sql<{ id: string; slots: number }>`SELECT item.value ->> 5 AS id, (
        SELECT count(DISTINCT slot) FROM ${historyBy(reader, 'schedule')}
        WHERE org_id = item.value ->> 0 AND schedule_name = item.value ->> 1 AND incarnation = item.value ->> 2
          AND slot BETWEEN CAST(item.value ->> 3 AS BIGINT) AND CAST(item.value ->> 4 AS BIGINT)
          AND state || '' = 'completed' AND origin IN ('backfill', 'rerun')
      ) AS slots FROM ${items} item`.execute(reader.query);
    for (const { id, slots } of found.rows) if (slots > 0) counts.set(id, slots);
    return counts;
  }

  async statsRows(key: HistoryKey, { from, to }: Partial<Span>, signal?: AbortSignal): Promise<StatsRow[]> {
    const reader = this.database.reader(signal);
    const upTo = allOf([ofKey(key), to !== undefined && sql`slot <= ${to}`]);
    const { rows } = await sql<StoredRow>`SELECT slot, state, last_slot, slot_count, start_time, end_time
      FROM ${historyBy(reader, 'schedule')} WHERE ${upTo} AND coalesce(last_slot, slot) >= ${from ?? 0}
      ORDER BY slot`.execute(reader.query);
    return rows.map((row) => ({
      slot: row.slot,
      state: row.state,
      lastSlot: row.last_slot ?? undefined,
      slotCount: row.slot_count ?? undefined,
      startTime: row.start_time ?? undefined,
      endTime: row.end_time ?? undefined,
    }));
  }

  knownSlots(key: HistoryKey, span: Span): Promise<KnownSlots> {
    return knownSlots(this.reader, key, span);
  }

  async backfillOutcomes(key: HistoryKey, { from, to }: Span): Promise<Map<string, OutcomeCounts>> {
    const { rows } = await sql<{ backfill_id: string; state: RunState; slots: number }>`
      SELECT backfill_id, state, count(*) AS slots FROM ${historyBy(this.reader, 'schedule')}
      WHERE ${ofKey(key)} AND slot BETWEEN ${from} AND ${to} AND backfill_id IS NOT NULL AND state <> 'skipped'
      GROUP BY backfill_id, state`.execute(this.reader.query);
    const outcomes = new Map<string, OutcomeCounts>();
    for (const row of rows) {
      const counts = outcomes.get(row.backfill_id) ?? noOutcomes();
      counts[outcomeOf(row)] += row.slots;
      outcomes.set(row.backfill_id, counts);
    }
    return outcomes;
  }

  /** Of a schedule's problems, the last in the alphabet is the most serious. */
  async problems(orgId: string, start: number, size: number): Promise<Page<StoredProblem>> {
    const problems = this.reader.query.selectFrom('schedule_problem as listed').where('org_id', '=', orgId);
    const count = problems.select(sql<number>`count(DISTINCT schedule_name)`.as('total'));
    const rows = await problems
      .selectAll()
      .where(sql<boolean>`NOT EXISTS (SELECT 1 FROM schedule_problem worse WHERE worse.org_id = listed.org_id
        AND worse.schedule_name = listed.schedule_name AND worse.problem > listed.problem)`)
      .orderBy('since', 'desc')
      .orderBy('schedule_name', 'desc')
      .limit(size)
      .offset(start)
      .execute();
    const runs = await this.find(
      orgId,
      rows.flatMap((row) => row.execution_id ?? []),
    );
    const byId = new Map(runs.map((run) => [run.executionId, run]));
    return {
      totalHits: (await count.executeTakeFirstOrThrow()).total,
      results: rows.map((row) => ({
        scheduleName: row.schedule_name,
        problem: row.problem,
        since: row.since,
        reason: row.reason ?? undefined,
        row: byId.get(row.execution_id ?? ''),
      })),
    };
  }
}
