/** Leases on POLLED records, and their settling, in SQL. */

import { sql } from 'kysely';
import { type Claim, type ClaimSummary, keyOf, type Lease } from '../../scheduler/model.js';
import { Timetable } from '../../scheduler/plan/timetable.js';
import type { ClaimLimits, Leases, Settlement, TakenUp } from '../../scheduler/record-store.js';
import type { Database, Sql } from '../database.js';
import { isPolled, withIds } from './conditions.js';
import { holdFiringSwitch } from './firing-switch.js';
import type { HistoryWriter } from './history/writer.js';
import { SqlScheduleReader } from './reader.js';
import { type RecordRow, readRecord, readRequest } from './record-rows.js';
import { writeSettlements } from './settle.js';
import { readSmallFirst } from './small-first.js';

const RECORDS = 'workflow_schedule_execution';
const RECORD_KEY = ['org_id', 'execution_id'] as const;

export class SqlLeases implements Leases {
  constructor(
    private readonly database: Database,
    private readonly writer: HistoryWriter,
  ) {}

  async renew(claims: readonly Claim[], lease: Lease, sentAt?: number): Promise<Set<string>> {
    const rows = await this.database.transaction((tx) =>
      tx.query
        .updateTable(RECORDS)
        .set({ lease_until: lease.until, sent_time: sentAt })
        .where(withIds(tx, claims))
        .where('lease_holder', '=', lease.holder)
        .where('state', '=', 'POLLED')
        .returning('execution_id')
        .execute(),
    );
    return new Set(rows.map((row) => row.execution_id));
  }

  settle(settlements: readonly Settlement[]): Promise<void> {
    return this.database.transaction((tx) => writeSettlements(tx, this.writer, settlements, this.database.clock.now()));
  }

  async hasStartsUnderWay(now: number): Promise<boolean> {
    const polled = this.database.query.selectFrom(RECORDS).select('execution_id').where(isPolled);
    const untried = polled.where('lease_until', '>', now).where('reason', 'is', null);
    return (await untried.limit(1).executeTakeFirst()) !== undefined;
  }

  async nextExpiry(): Promise<number | undefined> {
    const expiry = sql<number | null>`min(coalesce(lease_until, 0))`.as('time');
    const row = await this.database.query.selectFrom(RECORDS).select(expiry).where(isPolled).executeTakeFirst();
    return row?.time ?? undefined;
  }

  takeUp(now: number, lease: Lease, limits: ClaimLimits): Promise<TakenUp> {
    return this.database.transaction(async (tx) => {
      if (await holdFiringSwitch(tx)) return { claims: [], orphans: [] };
      const expired = tx.query.selectFrom(RECORDS).where(isPolled).where(sql`coalesce(lease_until, 0)`, '<=', now);
      const found = await readSmallFirst<RecordRow, { orgId: string; executionId: string }>(limits, {
        column: 'request_json',
        read: (condition, limit) =>
          tx.locking(expired.selectAll().where(condition).orderBy('scheduled_time').limit(limit), 'skip').execute(),
        measure: (condition, bytes, limit) =>
          expired
            .select(['org_id as orgId', 'execution_id as executionId', bytes.as('bytes')])
            .where(condition)
            .orderBy(bytes)
            .limit(limit)
            .execute(),
        among: (keys) => withIds(tx, keys),
      });
      // A start that may already have arrived keeps the time that it was sent with.
      const rows = found.map((row) => (row.sent_time === null ? { ...row, execution_time: now } : row));
      const leased = { lease_holder: lease.holder, lease_until: lease.until };
      const changes = rows.map(({ org_id, execution_id, execution_time }) => ({
        org_id,
        execution_id,
        execution_time,
      }));
      await tx.updateMany(
        RECORDS,
        RECORD_KEY,
        changes.map((change) => ({ ...change, ...leased })),
      );
      return claimsOf(tx, rows);
    });
  }

  async expire(which: 'retries' | 'all'): Promise<void> {
    const polled = this.database.query.updateTable(RECORDS).set({ lease_until: null }).where(isPolled);
    // A record that may be on its way to the engine keeps its lease.
    await (which === 'all' ? polled : polled.where('reason', 'is not', null).where('sent_time', 'is', null)).execute();
  }

  async shorten(laterThan: number, until: number): Promise<void> {
    const polled = this.database.query.updateTable(RECORDS).set({ lease_until: until }).where(isPolled);
    await polled.where('lease_until', '>', laterThan).execute();
  }

  async latestWorkflowIds(limit: number): Promise<string[]> {
    const records = this.database.query.selectFrom(RECORDS).select('workflow_id').where('workflow_id', 'is not', null);
    return (await records.orderBy('execution_time', 'desc').limit(limit).execute()).flatMap(
      (row) => row.workflow_id ?? [],
    );
  }
}

/** A record that has only Conductor's columns takes the rest from its schedule. */
async function claimsOf(tx: Sql, rows: readonly RecordRow[]): Promise<TakenUp> {
  const bare = rows.filter((row) => row.cron === null).map(readRecord);
  const { entries } = bare.length > 0 ? await new SqlScheduleReader(tx).entries(bare) : { entries: [] };
  const byKey = new Map(entries.map((entry) => [keyOf(entry), entry]));
  const taken: TakenUp = { claims: [], orphans: [] };
  for (const row of rows) {
    const key = { orgId: row.org_id, scheduleName: row.schedule_name };
    const { schedule, incarnation = '', bytes = 0 } = byKey.get(keyOf(key)) ?? {};
    const request = readRequest(row) ?? schedule?.startWorkflowRequest;
    const summary: ClaimSummary = {
      ...key,
      incarnation: row.incarnation ?? incarnation,
      executionId: row.execution_id,
      origin: row.origin ?? 'cron',
      scheduledTime: row.scheduled_time,
      executionTime: row.execution_time,
      dueTime: row.scheduled_time,
      zoneId: row.zone_id ?? schedule?.zoneId ?? 'UTC',
      workflowName: request?.name ?? row.workflow_name ?? undefined,
      retrySince: row.retry_since ?? undefined,
    };
    if (!request) {
      taken.orphans.push(summary);
      continue;
    }
    taken.claims.push({
      ...summary,
      cron: row.cron ?? (schedule ? new Timetable(schedule).cronAt(row.scheduled_time).cronExpression : ''),
      request,
      bytes: row.request_json?.length ?? bytes,
      sentAt: row.sent_time ?? undefined,
    });
  }
  return taken;
}
