import type { Dialect } from '../dialect.js';

export function schedulerStatements({ name, bytewise, clustered }: Dialect): string[] {
  const key = `VARCHAR(255) ${bytewise} NOT NULL`;
  const org = `org_id ${key} DEFAULT 'default'`;
  return [
    `CREATE TABLE workflow_schedule (
      ${org}, schedule_name ${key}, workflow_name ${key}, json_data TEXT NOT NULL, next_run_time BIGINT,
      cursor_time BIGINT, last_slot BIGINT, backlog_time BIGINT, gate_time BIGINT,
      incarnation TEXT, notes_json TEXT, paused SMALLINT, folded_name TEXT, unreadable TEXT,
      PRIMARY KEY (org_id, schedule_name))`,
    'CREATE INDEX workflow_name_idx ON workflow_schedule (workflow_name)',
    'CREATE INDEX next_run_time_idx ON workflow_schedule (next_run_time)',
    // For searches. PostgreSQL does well without it, and would write to it at every claim.
    ...(name === 'sqlite'
      ? ['CREATE INDEX schedule_search_idx ON workflow_schedule (workflow_name, org_id, schedule_name)']
      : []),
    'CREATE INDEX schedule_backlog_idx ON workflow_schedule (backlog_time) WHERE backlog_time IS NOT NULL',
    'CREATE INDEX schedule_gate_idx ON workflow_schedule (gate_time) WHERE gate_time IS NOT NULL',
    'CREATE INDEX schedule_paused_idx ON workflow_schedule (org_id, schedule_name) WHERE paused IS NOT NULL',
    'CREATE INDEX schedule_unreadable_idx ON workflow_schedule (org_id, schedule_name) WHERE unreadable IS NOT NULL',

    `CREATE TABLE workflow_schedule_execution (
      ${org}, execution_id ${key}, schedule_name ${key}, workflow_id VARCHAR(255),
      scheduled_time BIGINT NOT NULL, execution_time BIGINT NOT NULL, state VARCHAR(50) NOT NULL,
      reason TEXT, zone_id VARCHAR(50),
      workflow_name TEXT, cron TEXT, origin TEXT,
      lease_holder TEXT, lease_until BIGINT, sent_time BIGINT, retry_since BIGINT, request_json TEXT,
      PRIMARY KEY (org_id, execution_id))`,
    'CREATE INDEX schedule_name_idx ON workflow_schedule_execution (schedule_name)',
    'CREATE INDEX execution_time_idx ON workflow_schedule_execution (execution_time)',
    `CREATE INDEX execution_lease_idx ON workflow_schedule_execution (lease_until) WHERE state = 'POLLED'`,
    'CREATE INDEX execution_retry_idx ON workflow_schedule_execution (schedule_name) WHERE retry_since IS NOT NULL',

    `CREATE TABLE schedule_skip (
      ${org}, schedule_name ${key}, execution_id ${key}, origin TEXT NOT NULL, reason TEXT NOT NULL,
      detail TEXT NOT NULL, first_slot BIGINT NOT NULL, last_slot BIGINT NOT NULL, slot_count BIGINT,
      recorded_time BIGINT NOT NULL,
      PRIMARY KEY (org_id, schedule_name, execution_id)) ${clustered}`,
    'CREATE INDEX skip_recorded_idx ON schedule_skip (recorded_time)',

    `CREATE TABLE schedule_waiting_slot (
      ${org}, schedule_name ${key}, execution_id ${key}, slot BIGINT NOT NULL, origin TEXT NOT NULL,
      backfill_id TEXT, since BIGINT NOT NULL, waits_for TEXT,
      PRIMARY KEY (org_id, schedule_name, execution_id)) ${clustered}`,

    `CREATE TABLE schedule_run (
      ${org}, schedule_name ${key}, execution_id ${key}, slot BIGINT NOT NULL, origin TEXT NOT NULL,
      start_time BIGINT NOT NULL, workflow_id TEXT, status TEXT NOT NULL, watched SMALLINT,
      PRIMARY KEY (org_id, schedule_name, execution_id)) ${clustered}`,
    'CREATE INDEX run_slot_idx ON schedule_run (org_id, schedule_name, slot)',
    'CREATE INDEX run_watched_idx ON schedule_run (org_id, schedule_name) WHERE watched IS NOT NULL',

    `CREATE TABLE schedule_backfill (
      ${org}, schedule_name ${key}, id ${key}, running SMALLINT NOT NULL, updated_time BIGINT NOT NULL,
      json_data TEXT NOT NULL,
      PRIMARY KEY (org_id, schedule_name, id))`,

    `CREATE TABLE schedule_reference (
      ${org}, schedule_name ${key}, kind TEXT NOT NULL, target ${key},
      PRIMARY KEY (org_id, schedule_name, kind, target)) ${clustered}`,
    'CREATE INDEX reference_target_idx ON schedule_reference (org_id, kind, target)',

    `CREATE TABLE schedule_calendar (${org}, name ${key}, json_data TEXT NOT NULL, PRIMARY KEY (org_id, name))`,

    `CREATE TABLE schedule_tag (
      ${org}, schedule_name ${key}, position INTEGER NOT NULL, tag_key ${key}, tag_value ${key}, tag_type TEXT,
      PRIMARY KEY (org_id, schedule_name, position)) ${clustered}`,
    'CREATE INDEX tag_idx ON schedule_tag (org_id, tag_key, tag_value)',
  ];
}
