/** Alerts and their messages to rows and back. */

import { type Insertable, type SqlBool, sql } from 'kysely';
import { z } from 'zod';
import type { Alert, Message, Problem } from '../../alerts/model.js';
import { ALERT_TYPES, type AlertType, alertDetails, closeCause, messageKind } from '../../wire/alerts.js';
import { LATEST_INSTANT } from '../../wire/fields.js';
import type { Row, Sql } from '../database.js';
import type { AlertTables } from '../tables/alerts.js';

export const ALERTS_TOPIC = 'alerts';

/** Spelled out, because a partial index does not serve a parameter. */
export const isPending = sql<SqlBool>`state = 'pending'`;

const alertType = z.enum(ALERT_TYPES);
const time = z.number().min(0).max(LATEST_INSTANT);
const ofSlot = { orgId: z.string(), scheduleName: z.string(), slot: time, workflowId: z.string().optional() };
const problem = z.object({ ...ofSlot, type: alertType, headline: z.string(), details: alertDetails });
const success = z.object({ ...ofSlot, isCron: z.boolean() });

const storedAlert: z.ZodType<Alert> = z.object({
  id: z.string(),
  problem,
  status: z.discriminatedUnion('state', [
    z.object({ state: z.literal('open') }),
    z.object({ state: z.literal('closing'), time, success: success.optional() }),
    z.object({ state: z.literal('closed'), time, cause: closeCause }),
  ]),
  firstTime: time,
  lastTime: time,
  occurrences: z.int(),
  reported: z.object({ time, occurrences: z.int() }),
  channels: z.array(z.string()),
  flapping: z.boolean(),
});

const storedMessage: z.ZodType<Message> = z.object({
  id: z.string(),
  alertId: z.string(),
  kind: messageKind,
  time,
  problem,
  occurrences: z.int(),
  totalOccurrences: z.int(),
  resolves: z.array(z.string()),
});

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

function parsed<Item>(schema: z.ZodType<Item>, json: string | null): Item | undefined {
  try {
    return schema.safeParse(JSON.parse(json ?? '')).data;
  } catch {
    return undefined;
  }
}

/** What the columns say of a row whose JSON is damaged. */
function problemInColumns(row: Row<'alert'> | Row<'alert_delivery'>, type: AlertType): Problem {
  const { org_id: orgId, schedule_name: scheduleName, workflow_id, reason } = row;
  const subject = scheduleName ? `Schedule "${scheduleName}"` : 'Downbeat';
  const headline = `${subject} has an alert of the type ${type}, whose stored details are damaged`;
  const quoted = { workflowId: workflow_id ?? undefined, reason: reason ?? undefined };
  return { orgId, scheduleName, type, slot: 0, headline, details: {}, ...quoted };
}

function withReason<Item extends Alert | Message>(item: Item, reason: string | null): Item {
  return { ...item, problem: { ...item.problem, reason: reason ?? undefined } };
}

/** Its next occurrence is reported at once, and any success closes it. */
async function rebuildAlert(source: Sql, row: Row<'alert'>): Promise<Alert> {
  const { id, type, first_time: time, closed_time } = row;
  const told = source.query.selectFrom('alert_delivery').select('channel').distinct().where('alert_id', '=', id);
  return {
    id,
    problem: problemInColumns(row, type),
    status: closed_time === null ? { state: 'open' } : { state: 'closed', time: closed_time, cause: 'time' },
    firstTime: time,
    lastTime: time,
    occurrences: 1,
    reported: { time: 0, occurrences: 1 },
    channels: (await told.execute()).map(({ channel }) => channel),
    flapping: false,
  };
}

/** In the rows' order. Alerts are read inside the transactions that fire slots, so a damaged one must not throw. */
export async function readAlerts(source: Sql, rows: readonly Row<'alert'>[]): Promise<Alert[]> {
  const alerts: Alert[] = [];
  for (const row of rows) {
    const alert = parsed(storedAlert, row.json_data);
    alerts.push(alert ? withReason(alert, row.reason) : await rebuildAlert(source, row));
  }
  return alerts;
}

/** A damaged message is sent with what its columns say, so that it holds up no other. */
export function readMessage(row: Row<'alert_delivery'>): Message {
  const message = parsed(storedMessage, row.json_data);
  if (message) return withReason(message, row.reason);
  const { alert_id: alertId, kind, seq } = row;
  const type = alertType.catch('run-failed').parse(row.type);
  return {
    id: kind === 'first' ? alertId : `${alertId}-${seq}`,
    alertId,
    kind,
    time: row.state_time,
    problem: problemInColumns(row, type),
    occurrences: 1,
    totalOccurrences: 1,
    resolves: kind === 'resolve' || type === 'recovered' ? [alertId] : [],
  };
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
