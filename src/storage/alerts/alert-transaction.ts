/** Reads and writes alerts inside any transaction. */

import { sql } from 'kysely';
import type { AlertPlan } from '../../alerts/alert-plan.js';
import { type Alert, type Subject, subjectKey } from '../../alerts/model.js';
import type { AlertTransaction } from '../../alerts/stores.js';
import type { Addressing } from '../../common/alert-routing.js';
import type { AlertType } from '../../wire/alerts.js';
import type { Row, Sql } from '../database.js';
import { ofSchedules } from '../scheduler/conditions.js';
import { indexedBy } from '../scheduler/history/fragments.js';
import { ALERTS_TOPIC, alertRow, deliveryRow, readAlerts } from './alert-rows.js';

export const keyOfRow = (row: { org_id: string; schedule_name: string }): string =>
  subjectKey({ orgId: row.org_id, scheduleName: row.schedule_name });

export class SqlAlertTransaction implements AlertTransaction {
  constructor(private readonly tx: Sql) {}

  lock(): Promise<void> {
    return this.tx.serializeOn(ALERTS_TOPIC);
  }

  async openAlerts(subjects: readonly Subject[]): Promise<Alert[]> {
    if (subjects.length === 0) return [];
    const { tx } = this;
    const open = sql<Row<'alert'>>`SELECT * FROM alert ${indexedBy(tx, 'alert_open_idx')}
      WHERE closed_time IS NULL AND ${ofSchedules(tx, subjects)}`;
    return readAlerts(tx, (await open.execute(tx.query)).rows);
  }

  async dueAlerts(now: number, limit: number): Promise<Alert[]> {
    return readAlerts(
      this.tx,
      await this.alerts().where('due_time', '<=', now).orderBy('due_time').limit(limit).execute(),
    );
  }

  async find(orgId: string, id: string): Promise<Alert | undefined> {
    const found = await readAlerts(this.tx, await this.alerts().where('id', '=', id).execute());
    return found.find(({ problem }) => problem.orgId === orgId);
  }

  async addressing(subjects: readonly Subject[]): Promise<Map<string, Addressing>> {
    const { query } = this.tx;
    const theirs = ofSchedules(this.tx, subjects);
    const key = ['org_id', 'schedule_name'] as const;
    const schedules = await query.selectFrom('workflow_schedule').select(key).where(theirs).execute();
    const found = new Map<string, Addressing>(schedules.map((row) => [keyOfRow(row), { tags: [], alertChannels: [] }]));
    for (const row of await query.selectFrom('schedule_tag').selectAll().where(theirs).execute()) {
      found.get(keyOfRow(row))?.tags.push({ key: row.tag_key, value: row.tag_value });
    }
    for (const row of await query.selectFrom('schedule_reference').selectAll().where(theirs).execute()) {
      if (row.kind === 'channel') found.get(keyOfRow(row))?.alertChannels.push(row.target);
    }
    return found;
  }

  async countOpened(
    subjects: readonly Subject[],
    after: number,
    until: number,
  ): Promise<(subject: Subject, type: AlertType) => number> {
    const group = ['org_id', 'schedule_name', 'type'] as const;
    const rows = await this.tx.query
      .selectFrom('alert')
      .select([...group, sql<number>`count(*)`.as('count')])
      .where(ofSchedules(this.tx, subjects))
      .where('first_time', '>', after)
      .where('first_time', '<=', until)
      .groupBy(group)
      .execute();
    const counts = new Map(rows.map((row) => [`${keyOfRow(row)}\n${row.type}`, row.count]));
    return (subject, type) => counts.get(`${subjectKey(subject)}\n${type}`) ?? 0;
  }

  async write(plan: AlertPlan): Promise<void> {
    const { tx } = this;
    if (plan.changed.size === 0) return;
    const rowOf = (alert: Alert) => alertRow(alert, plan.dueTime(alert));
    const updates = [...plan.changed].filter((alert) => !plan.created.has(alert)).map(rowOf);
    await tx.updateMany(
      'alert',
      ['id'],
      updates.map(({ org_id, schedule_name, type, first_time, ...changing }) => changing),
    );
    await tx.insertMany('alert', [...plan.created].map(rowOf));
    const deliveries = plan.messages.map(({ channel, message }) => deliveryRow(channel, message, plan.now));
    await tx.insertMany('alert_delivery', deliveries);
    await tx.notify(ALERTS_TOPIC);
  }

  private alerts() {
    return this.tx.query.selectFrom('alert').selectAll();
  }
}
