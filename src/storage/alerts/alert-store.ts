/** Lists, counts and prunes alerts. */

import { sql } from 'kysely';
import type { AlertStore, AlertTransaction, ListedAlert } from '../../alerts/stores.js';
import type { AlertsQuery, DeliveryView } from '../../wire/alerts.js';
import type { Database, Sql } from '../database.js';
import { inOrg } from '../scheduler/conditions.js';
import { ALERTS_TOPIC, readAlerts } from './alert-rows.js';
import { SqlAlertTransaction } from './alert-transaction.js';

const PRUNE_BATCH = 500;
const isOfOpenAlert = sql`EXISTS (SELECT 1 FROM alert WHERE alert.id = alert_delivery.alert_id AND alert.closed_time IS NULL)`;

/** The latest delivery to each channel, by alert id. */
async function latestDeliveries(reader: Sql, alertIds: readonly string[]): Promise<Map<string, DeliveryView[]>> {
  const latest = reader.query
    .selectFrom('alert_delivery')
    .select((eb) => eb.fn.max('seq').as('seq'))
    .where(reader.oneOf('alert_id', alertIds))
    .groupBy(['alert_id', 'channel']);
  const rows = await reader.query
    .selectFrom('alert_delivery')
    .select(['alert_id', 'channel', 'kind', 'state', 'attempts', 'state_time as time', 'error'])
    .where('seq', 'in', latest)
    .orderBy('channel')
    .execute();
  const byAlert = new Map<string, DeliveryView[]>(alertIds.map((id) => [id, []]));
  for (const { alert_id, error, ...row } of rows) byAlert.get(alert_id)?.push({ ...row, error: error ?? undefined });
  return byAlert;
}

export class SqlAlertStore implements AlertStore {
  constructor(private readonly database: Database) {}

  transaction<Result>(work: (tx: AlertTransaction) => Promise<Result>): Promise<Result> {
    return this.database.transaction((tx) => work(new SqlAlertTransaction(tx)));
  }

  async nextDueTime(): Promise<number | undefined> {
    const due = this.database.query.selectFrom('alert').select('due_time').where('due_time', 'is not', null);
    return (await due.orderBy('due_time').limit(1).executeTakeFirst())?.due_time ?? undefined;
  }

  async list(
    orgId: string,
    { state, type, schedule, size, after }: AlertsQuery,
    signal?: AbortSignal,
  ): Promise<ListedAlert[]> {
    const reader = this.database.reader(signal);
    let alerts = reader.query.selectFrom('alert').selectAll();
    if (schedule === undefined) alerts = alerts.where(inOrg(orgId));
    else alerts = alerts.where('org_id', '=', orgId).where('schedule_name', '=', schedule);
    if (state) alerts = alerts.where('closed_time', state === 'open' ? 'is' : 'is not', null);
    if (type) alerts = alerts.where('type', '=', type);
    if (after !== undefined) alerts = alerts.where('seq', '<', after);
    const rows = await alerts.orderBy('seq', 'desc').limit(size).execute();
    const deliveries = await latestDeliveries(
      reader,
      rows.map(({ id }) => id),
    );
    return (await readAlerts(reader, rows)).map((alert, index) => ({
      position: rows[index]?.seq ?? 0,
      alert,
      deliveries: deliveries.get(alert.id) ?? [],
    }));
  }

  async countOpen(): Promise<Record<string, number>> {
    const open = this.database.reader().query.selectFrom('alert').where('closed_time', 'is', null);
    // Grouping by the bare column would make SQLite walk the index of types, which holds the closed alerts too.
    const type = sql<string>`type || ''`;
    const rows = await open
      .select([type.as('name'), sql<number>`count(*)`.as('count')])
      .groupBy(type)
      .execute();
    return Object.fromEntries(rows.map(({ name, count }) => [name, count]));
  }

  prune(before: number): Promise<boolean> {
    return this.database.transaction(async ({ query }) => {
      const closed = query.selectFrom('alert').select('seq').where('closed_time', '<', before).limit(PRUNE_BATCH);
      const finished = query
        .selectFrom('alert_delivery')
        .select('seq')
        .where('state', 'in', ['delivered', 'failed'])
        .where('state_time', '<', before)
        .where(sql<boolean>`NOT (kind = 'first' AND ${isOfOpenAlert})`)
        .limit(PRUNE_BATCH);
      const results = [
        await query.deleteFrom('alert').where('seq', 'in', closed).executeTakeFirst(),
        await query.deleteFrom('alert_delivery').where('seq', 'in', finished).executeTakeFirst(),
      ];
      return results.some(({ numDeletedRows }) => Number(numDeletedRows) === PRUNE_BATCH);
    });
  }

  onChange(listener: () => void): () => void {
    return this.database.listen(ALERTS_TOPIC, listener);
  }
}
