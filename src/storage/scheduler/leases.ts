/** Leases on POLLED records, and their settling, in SQL. */

import { sql } from 'kysely';
import { type Claim, keyOf, type Lease } from '../../scheduler/model.js';
import { Timetable } from '../../scheduler/plan/timetable.js';
import type { Leases, Settlement, TakenUp } from '../../scheduler/record-store.js';
import type { Database, Sql } from '../database.js';
import { isPolled, withIds } from './conditions.js';
import { SqlScheduleReader } from './reader.js';
import { type RecordRow, readRecord, readRequest } from './record-rows.js';

const RECORDS = 'workflow_schedule_execution';
const RECORD_KEY = ['org_id', 'execution_id'] as const;

export class SqlLeases implements Leases {
  constructor(private readonly database: Database) {}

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

  async settle(settlements: readonly Settlement[]): Promise<void> {
    const executed: Partial<RecordRow>[] = [];
    const failed: Partial<RecordRow>[] = [];
    const inDoubt: Partial<RecordRow>[] = [];
    const notSent: Partial<RecordRow>[] = [];
    for (const settlement of settlements) {
      const { orgId: org_id, executionId: execution_id } = settlement.claim;
      const { state, holder: lease_holder } = settlement;
      if (state === 'EXECUTED') {
        executed.push({
          org_id,
          execution_id,
          state,
          workflow_id: settlement.workflowId,
          reason: null,
          // Whoever holds the lease by now can then no longer fail the record.
          lease_holder: null,
          retry_since: null,
        });
        continue;
      }
      const held = { org_id, execution_id, lease_holder, reason: settlement.reason };
      if (state === 'FAILED') {
        failed.push({ ...held, state, retry_since: null });
        continue;
      }
      const retry = { ...held, state, lease_until: settlement.retryAt, retry_since: settlement.retrySince };
      if (settlement.inDoubt) inDoubt.push(retry);
      else notSent.push({ ...retry, sent_time: null });
    }
    await this.database.transaction(async (tx) => {
      await tx.updateMany(RECORDS, RECORD_KEY, executed);
      await tx.updateMany(RECORDS, [...RECORD_KEY, 'lease_holder'], failed);
      await tx.updateMany(RECORDS, [...RECORD_KEY, 'lease_holder', 'state'], inDoubt);
      await tx.updateMany(RECORDS, [...RECORD_KEY, 'lease_holder', 'state'], notSent);
    });
  }

  async nextExpiry(): Promise<number | undefined> {
    const expiry = sql<number | null>`min(coalesce(lease_until, 0))`.as('time');
    const row = await this.database.query.selectFrom(RECORDS).select(expiry).where(isPolled).executeTakeFirst();
    return row?.time ?? undefined;
  }

  takeUp(now: number, lease: Lease, limit: number): Promise<TakenUp> {
    return this.database.transaction(async (tx) => {
      const expired = tx.query
        .selectFrom(RECORDS)
        .selectAll()
        .where(isPolled)
        .where(sql`coalesce(lease_until, 0)`, '<=', now);
      const found = await tx.locking(expired.orderBy('scheduled_time').limit(limit), 'skip').execute();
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
  const schedules = new Map(entries.map((entry) => [keyOf(entry), entry.schedule]));
  const taken: TakenUp = { claims: [], orphans: [] };
  for (const row of rows) {
    const key = { orgId: row.org_id, scheduleName: row.schedule_name };
    const schedule = schedules.get(keyOf(key));
    const request = readRequest(row) ?? schedule?.startWorkflowRequest;
    if (!request) {
      taken.orphans.push(readRecord(row));
      continue;
    }
    taken.claims.push({
      ...key,
      executionId: row.execution_id,
      origin: row.origin ?? 'cron',
      scheduledTime: row.scheduled_time,
      executionTime: row.execution_time,
      dueTime: row.scheduled_time,
      cron: row.cron ?? (schedule ? new Timetable(schedule).cronAt(row.scheduled_time).cronExpression : ''),
      zoneId: row.zone_id ?? schedule?.zoneId ?? 'UTC',
      request,
      sentAt: row.sent_time ?? undefined,
      retrySince: row.retry_since ?? undefined,
    });
  }
  return taken;
}
