import { type Migration, statements } from '../steps.js';

export const alertsMigration: Migration = ({ bytewise, clustered, serialKey }) => {
  const key = `VARCHAR(255) ${bytewise} NOT NULL`;
  const subject = `org_id ${key} DEFAULT 'default', schedule_name ${key}`;
  return [
    statements(
      'alerts',
      `CREATE TABLE alert (
        seq ${serialKey}, id ${key}, ${subject}, type TEXT NOT NULL, first_time BIGINT NOT NULL, closed_time BIGINT,
        due_time BIGINT, workflow_id TEXT ${bytewise}, reason TEXT, json_data TEXT NOT NULL)`,
      'CREATE UNIQUE INDEX alert_id_idx ON alert (id)',
      'CREATE UNIQUE INDEX alert_open_idx ON alert (org_id, schedule_name, type) WHERE closed_time IS NULL',
      'CREATE INDEX alert_open_list_idx ON alert (seq) WHERE closed_time IS NULL',
      'CREATE INDEX alert_schedule_idx ON alert (org_id, schedule_name, first_time)',
      'CREATE INDEX alert_type_idx ON alert (type, seq)',
      'CREATE INDEX alert_due_idx ON alert (due_time) WHERE due_time IS NOT NULL',
      'CREATE INDEX alert_closed_idx ON alert (closed_time) WHERE closed_time IS NOT NULL',
      'CREATE INDEX alert_reason_idx ON alert (workflow_id) WHERE reason IS NOT NULL',

      `CREATE TABLE alert_delivery (
        seq ${serialKey}, alert_id ${key}, channel ${key}, ${subject}, type TEXT NOT NULL, kind TEXT NOT NULL,
        state TEXT NOT NULL, attempts INTEGER NOT NULL, state_time BIGINT NOT NULL, retry_time BIGINT NOT NULL,
        error TEXT, workflow_id TEXT ${bytewise}, reason TEXT, json_data TEXT)`,
      'CREATE INDEX delivery_alert_idx ON alert_delivery (alert_id, channel, seq)',
      'CREATE INDEX delivery_time_idx ON alert_delivery (state, state_time)',
      `CREATE INDEX delivery_ready_idx ON alert_delivery (channel, retry_time, seq) WHERE state = 'pending'`,
      `CREATE INDEX delivery_order_idx ON alert_delivery (channel, org_id, schedule_name, seq) WHERE state = 'pending'`,
      'CREATE INDEX delivery_reason_idx ON alert_delivery (workflow_id) WHERE reason IS NOT NULL',

      `CREATE TABLE alert_channel (
        name ${key} PRIMARY KEY, holder TEXT, busy_until BIGINT NOT NULL, failures INTEGER NOT NULL, error TEXT)`,

      `CREATE TABLE alert_deadline (
        ${subject}, incarnation ${key}, within_ms BIGINT NOT NULL, checked_until BIGINT NOT NULL, due_time BIGINT,
        version BIGINT NOT NULL, PRIMARY KEY (org_id, schedule_name)) ${clustered}`,
      'CREATE INDEX deadline_due_idx ON alert_deadline (due_time) WHERE due_time IS NOT NULL',
    ),
  ];
};
