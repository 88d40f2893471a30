/** `HistoryUpkeep` in SQL: the queue of runs to check, and pruning. */

import { type RawBuilder, sql } from 'kysely';
import { isUnchecked, nextCheckOf, type OutcomeSource, withReport } from '../../../scheduler/history/outcomes.js';
import type { HistoryChange, HistoryKey, HistoryRow } from '../../../scheduler/history/row.js';
import type { HistoryUpkeep, PruningRule } from '../../../scheduler/history/store.js';
import type { WorkflowReport } from '../../../scheduler/workflow-starter.js';
import type { Database } from '../../database.js';
import { historyBy, isOpen, keysTable, ofKey, ofWantedKey } from './fragments.js';
import { ROW_KEY, readHistoryRow } from './rows.js';
import { changeOf, type HistoryWriter } from './writer.js';

const DELETED_AT_ONCE = 1000;
const WALKED_AT_ONCE = 5000;
/** How far a dependent can lag behind its upstream, in rows. Whatever the settings, pruning must not fail a dependency. */
const KEPT_FOR_DEPENDENTS = 10_000;

/** A history, with the slots below which its rows may go. Each is null when it has no more rows than that. */
interface Bounds extends HistoryKey {
  isLive: number;
  oldest: number | null;
  keptFrom: number | null;
  countedFrom: number | null;
  /** The slot of the latest completed run, where `policy.inputs` needs it. That row stays. */
  lastSuccess: number | null;
}

export class SqlHistoryUpkeep implements HistoryUpkeep {
  constructor(
    private readonly database: Database,
    private readonly writer: HistoryWriter,
  ) {}

  get source(): OutcomeSource {
    return this.writer.source;
  }

  async nextCheckTime(): Promise<number | undefined> {
    const times = this.database.query.selectFrom('schedule_history').select('check_time');
    const first = times.where('check_time', 'is not', null).orderBy('check_time').limit(sql.lit(1));
    return (await first.executeTakeFirst())?.check_time ?? undefined;
  }

  /** Those that came due last go first, so that a backlog of old runs does not delay recent ones. */
  takeDueChecks(now: number, limit: number): Promise<HistoryRow[]> {
    return this.database.transaction(async (tx) => {
      const due = tx.query.selectFrom('schedule_history').selectAll().where('check_time', '<=', now);
      const found = await tx.locking(due.orderBy('check_time', 'desc').limit(limit), 'skip').execute();
      const rows = found.map(readHistoryRow).map((row) => ({ ...row, checkTime: nextCheckOf(row, now, this.source) }));
      await tx.updateMany(
        'schedule_history',
        ROW_KEY,
        rows.map((row) => ({ execution_id: row.executionId, org_id: row.orgId, check_time: row.checkTime })),
      );
      return rows;
    });
  }

  async advanceChecks(laterThan: number, time: number): Promise<void> {
    const rows = this.database.query.updateTable('schedule_history');
    await rows.set({ check_time: time }).where('check_time', '>', laterThan).execute();
  }

  applyReports(
    news: readonly { seen: HistoryRow; report: WorkflowReport | undefined }[],
    now: number,
  ): Promise<HistoryRow[]> {
    const byId = new Map(news.map((one) => [one.seen.executionId, one]));
    return this.database.transaction(async (tx) => {
      const [fresh, migrated]: [HistoryChange[], HistoryChange[]] = [[], []];
      const rows = (await this.writer.lock(tx, [...byId.keys()])).map((old) => {
        const { seen, report } = byId.get(old.executionId) ?? {};
        if (seen?.state !== old.state || seen.endTime !== old.endTime) return old;
        const row = withReport(old, report, now, this.source);
        (isUnchecked(old) ? migrated : fresh).push(...changeOf(old, row));
        return row;
      });
      await this.writer.writeQuietly(tx, migrated);
      await this.writer.write(tx, fresh);
      return rows;
    });
  }

  async historiesAfter(key: HistoryKey | undefined): Promise<HistoryKey[]> {
    const { orgId = '', scheduleName = '', incarnation = '' } = key ?? {};
    const columns = sql`org_id, schedule_name, incarnation`;
    const { rows } = await sql<HistoryKey>`
      SELECT DISTINCT org_id AS "orgId", schedule_name AS "scheduleName", incarnation FROM (
        SELECT ${columns} FROM ${historyBy(this.database, 'schedule')}
        WHERE (${columns}) > (${orgId}, ${scheduleName}, ${incarnation}) ORDER BY ${columns} LIMIT ${WALKED_AT_ONCE}
      ) next_rows ORDER BY 1, 2, 3`.execute(this.database.query);
    return rows;
  }

  async prune(keys: readonly HistoryKey[], rule: PruningRule): Promise<HistoryKey[]> {
    const candidates = (await this.boundsOf(keys, rule)).flatMap((bounds) => {
      const { isLive, oldest, keptFrom, countedFrom } = bounds;
      // A deleted schedule's rows all go in the end.
      const byAge = isLive ? Math.min(rule.before, keptFrom ?? -1) : rule.before;
      const below = Math.max(byAge, countedFrom ?? -1);
      return oldest !== null && oldest < below ? [{ ...bounds, below }] : [];
    });
    if (candidates.length === 0) return [];

    return this.database.transaction(async (tx) => {
      // Nodes take turns, since they would choose the same rows.
      await tx.serializeOn('pruning');
      let room = DELETED_AT_ONCE;
      for (const [index, key] of candidates.entries()) {
        const { rows } = await sql<{ last: number }>`DELETE FROM schedule_history WHERE execution_id IN (
            SELECT execution_id FROM ${historyBy(tx, 'schedule')} WHERE ${ofKey(key)} AND slot < ${key.below}
              AND NOT coalesce(${isOpen}, FALSE) AND slot <> ${key.isLive ? (key.lastSuccess ?? -1) : -1}
              AND (slot < ${key.countedFrom ?? -1} OR coalesce(end_time, created_time) < ${rule.before})
            ORDER BY slot LIMIT ${room}
          ) AND org_id || '' = ${key.orgId} RETURNING coalesce(last_slot, slot) AS last`.execute(tx.query);
        if (rows.length > 0 && key.isLive) {
          const completeFrom = Math.max(...rows.map(({ last }) => last)) + 1;
          await sql`INSERT INTO schedule_history_start (org_id, schedule_name, complete_from)
            VALUES (${key.orgId}, ${key.scheduleName}, ${completeFrom})
            ON CONFLICT (org_id, schedule_name) DO UPDATE SET complete_from = excluded.complete_from
            WHERE schedule_history_start.complete_from < excluded.complete_from`.execute(tx.query);
        }
        room -= rows.length;
        if (room === 0) return candidates.slice(index);
      }
      return [];
    });
  }

  private async boundsOf(keys: readonly HistoryKey[], { maxRows, keepLatest }: PruningRule): Promise<Bounds[]> {
    const reader = this.database.reader();
    const slots = sql`SELECT slot FROM ${historyBy(reader, 'schedule')} WHERE ${ofWantedKey}`;
    const slotOfRow = (place: number): RawBuilder<number> =>
      sql`(${slots} ORDER BY slot DESC LIMIT 1 OFFSET ${place - 1})`;
    const hasDependents = sql`EXISTS (SELECT 1 FROM schedule_reference
      WHERE org_id = wanted.org AND kind = 'schedule' AND target = wanted.name)`;
    const orMore = (rows: number): RawBuilder<number> =>
      sql`CASE WHEN ${hasDependents} THEN ${slotOfRow(Math.max(rows, KEPT_FOR_DEPENDENTS))} ELSE ${slotOfRow(rows)} END`;
    const { rows } = await sql<Bounds>`SELECT org AS "orgId", name AS "scheduleName", inc AS incarnation,
        (SELECT count(*) FROM workflow_schedule WHERE org_id = wanted.org AND schedule_name = wanted.name
          AND coalesce(incarnation, wanted.inc) = wanted.inc) AS "isLive",
        (${slots} ORDER BY slot LIMIT 1) AS oldest,
        CASE WHEN EXISTS (SELECT 1 FROM workflow_schedule WHERE org_id = wanted.org AND schedule_name = wanted.name
          AND timing_json LIKE '%"last-success"%') THEN (${slots} AND state = 'completed' ORDER BY slot DESC LIMIT 1) END AS "lastSuccess",
        ${orMore(keepLatest)} AS "keptFrom", ${orMore(Math.max(maxRows, keepLatest))} AS "countedFrom"
      FROM ${keysTable(reader, keys)}`.execute(reader.query);
    return rows;
  }
}
