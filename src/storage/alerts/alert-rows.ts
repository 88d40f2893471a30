/** Alerts and their messages to rows and back. */

import { type Insertable, type SqlBool, sql } from 'kysely';
import type { Alert, Message } from '../../alerts/model.js';
import type { Row } from '../database.js';
import type { AlertTables } from '../tables/alerts.js';

export const ALERTS_TOPIC = 'alerts';

/** Spelled out, because a partial index does not serve a parameter. */
export const isPending = sql<SqlBool>`state = 'pending'`;

function storedColumns(item: Alert | Message) {
  const { reason, ...problem } = item.problem;
  return {
    org_id: problem.orgId,
    schedule_name: problem.scheduleName,
    workflow_id: problem.workflowId ?? null,
    reason: reason ?? null,
    json_data: JSON.stringify({ ...item, problem }),
  };
}

export function readStored<Item extends Alert | Message>(json: string, reason: string | null): Item {
  const item: Item = JSON.parse(json);
  item.problem.reason = reason ?? undefined;
  return item;
}

export function readAlert(row: Pick<Row<'alert'>, 'json_data' | 'reason'>): Alert {
  return readStored(row.json_data, row.reason);
}

export function alertRow(alert: Alert, dueTime: number | undefined): Omit<Row<'alert'>, 'seq'> {
  const { id, problem, status, firstTime } = alert;
  return {
    ...storedColumns(alert),
    id,
    type: problem.type,
    first_time: firstTime,
    closed_time: status.state === 'closed' ? status.time : null,
    due_time: dueTime ?? null,
  };
}

export function deliveryRow(channel: string, message: Message, now: number): Insertable<AlertTables['alert_delivery']> {
  return {
    ...storedColumns(message),
    alert_id: message.alertId,
    channel,
    type: message.problem.type,
    kind: message.kind,
    state: 'pending',
    attempts: 0,
    state_time: now,
    retry_time: 0,
  };
}
