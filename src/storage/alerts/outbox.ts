/** The messages that wait for delivery, and each channel's lease. */

import { type SqlBool, sql } from 'kysely';
import type { ChannelState, Delivery, DeliveryResult, Outbox } from '../../alerts/stores.js';
import type { Database, Row, Sql } from '../database.js';
import { isPending, readMessage } from './alert-rows.js';

const GIVE_UP_BATCH = 1000;
const WITHOUT_MESSAGE = { json_data: null, reason: null };

const isFirstOfSubject = sql<SqlBool>`NOT EXISTS (
  SELECT 1 FROM alert_delivery earlier
  WHERE earlier.state = 'pending' AND earlier.channel = alert_delivery.channel AND earlier.org_id = alert_delivery.org_id
    AND earlier.schedule_name = alert_delivery.schedule_name AND earlier.seq < alert_delivery.seq)`;

function deliveriesOf(rows: readonly Row<'alert_delivery'>[]): Delivery[] {
  return rows.map((row) => ({ key: row.seq, attempts: row.attempts, message: readMessage(row) }));
}

async function readState(source: Sql, name: string): Promise<ChannelState> {
  const row = await source.query.selectFrom('alert_channel').selectAll().where('name', '=', name).executeTakeFirst();
  return { busyUntil: row?.busy_until ?? 0, failuresInARow: row?.failures ?? 0, error: row?.error ?? undefined };
}

export class SqlOutbox implements Outbox {
  constructor(private readonly database: Database) {}

  async ready(channel: string, now: number, limit: number): Promise<Delivery[]> {
    const due = this.pending(channel).selectAll().where('retry_time', '<=', now).where(isFirstOfSubject);
    return deliveriesOf(await due.limit(limit).execute());
  }

  backlog(channel: string, limit: number): Promise<{ key: number; type: string }[]> {
    return this.pending(channel).select(['seq as key', 'type']).limit(limit).execute();
  }

  async read(keys: readonly number[]): Promise<Delivery[]> {
    const all = this.database.query.selectFrom('alert_delivery').selectAll();
    return deliveriesOf(await all.where(this.database.oneOf('seq', keys)).orderBy('seq').execute());
  }

  async lease(name: string, holder: string, now: number, until: number): Promise<ChannelState> {
    const seen = await readState(this.database, name);
    if (seen.busyUntil > now) return seen;
    return this.database.transaction(async (tx) => {
      await tx.serializeOn(`alert-channel ${name}`);
      const state = await readState(tx, name);
      const row = { name, holder, busy_until: until, failures: state.failuresInARow };
      if (state.busyUntil <= now) await tx.insertMany('alert_channel', [row], { updateOn: ['name'] });
      return state;
    });
  }

  release(
    name: string,
    holder: string,
    { busyUntil, failuresInARow, error }: ChannelState,
    results: readonly { keys: readonly number[]; result: DeliveryResult }[],
  ): Promise<void> {
    const byResult = new Map<string, { keys: number[]; result: DeliveryResult }>();
    for (const { keys, result } of results) {
      const text = JSON.stringify(result);
      byResult.set(text, { result, keys: [...(byResult.get(text)?.keys ?? []), ...keys] });
    }
    return this.database.transaction(async (tx) => {
      for (const { keys, result } of byResult.values()) await this.record(tx, keys, result);
      const row = { name, holder, busy_until: busyUntil, failures: failuresInARow, error: error ?? null };
      await tx.updateMany('alert_channel', ['name', 'holder'], [row]);
    });
  }

  retryNow(): Promise<void> {
    return this.database.transaction(async ({ query }) => {
      await query
        .updateTable('alert_delivery')
        .set({ retry_time: 0 })
        .where(isPending)
        .where('retry_time', '>', 0)
        .execute();
      await query.updateTable('alert_channel').set({ busy_until: 0 }).where('busy_until', '>', 0).execute();
    });
  }

  async giveUp(before: number, error: string): Promise<number> {
    const { query, clock } = this.database;
    const old = query.selectFrom('alert_delivery').select('seq').where(isPending).where('state_time', '<', before);
    const { numUpdatedRows } = await query
      .updateTable('alert_delivery')
      .set({ ...WITHOUT_MESSAGE, state: 'failed', state_time: clock.now(), error })
      .where('seq', 'in', old.limit(GIVE_UP_BATCH))
      .executeTakeFirst();
    return Number(numUpdatedRows);
  }

  async status(): Promise<Map<string, { pending: number; error?: string }>> {
    const { query } = this.database.reader();
    const counts = query.selectFrom('alert_delivery').select(['channel', sql<number>`count(*)`.as('pending')]);
    const status = new Map<string, { pending: number; error?: string }>();
    for (const { channel, pending } of await counts.where(isPending).groupBy('channel').execute()) {
      status.set(channel, { pending });
    }
    for (const { name, error } of await query.selectFrom('alert_channel').select(['name', 'error']).execute()) {
      status.set(name, { pending: 0, ...status.get(name), error: error ?? undefined });
    }
    return status;
  }

  /** New messages come first, in their order, and then those that are being retried. */
  private pending(channel: string) {
    const pending = this.database.query.selectFrom('alert_delivery').where(isPending).where('channel', '=', channel);
    return pending.orderBy('retry_time').orderBy('seq');
  }

  private async record(tx: Sql, keys: readonly number[], result: DeliveryResult): Promise<void> {
    const error = result.state === 'delivered' ? null : result.error;
    const outcome =
      result.state === 'pending'
        ? { retry_time: result.retryAt }
        : { ...WITHOUT_MESSAGE, state: result.state, state_time: this.database.clock.now() };
    await tx.query
      .updateTable('alert_delivery')
      .set({ ...outcome, error, attempts: sql`attempts + 1` })
      .where(tx.oneOf('seq', keys))
      // Written so that no index serves it: the keys are what selects the rows.
      .where(sql<SqlBool>`state || '' = 'pending'`)
      .execute();
  }
}
