import type { Dialect } from '../dialect.js';
import { batches, type Step, statements } from '../steps.js';
import {
  copyRecords,
  copyRuns,
  copySkips,
  copyWaitingSlots,
  copyWorkflows,
  summarizeSchedules,
} from './run-history-data.js';

export function runHistory({ bytewise, clustered }: Dialect): Step[] {
  const key = `VARCHAR(255) ${bytewise} NOT NULL`;
  const ofSchedule = `org_id ${key} DEFAULT 'default', schedule_name ${key}`;
  const newestFirst = 'slot, created_time, execution_id';
  return [
    statements(
      'run history tables',
      // An execution id begins with its slot's time, so a herd's rows lie together.
      `CREATE TABLE schedule_history (
        execution_id ${key}, ${ofSchedule}, incarnation ${key}, slot BIGINT NOT NULL, created_time BIGINT NOT NULL,
        origin TEXT NOT NULL, state TEXT ${bytewise} NOT NULL, workflow_name TEXT ${bytewise},
        workflow_id TEXT ${bytewise}, zone_id TEXT, backfill_id TEXT, start_time BIGINT, end_time BIGINT,
        skip_reason TEXT, last_slot BIGINT, slot_count BIGINT, overlap TEXT, concurrency_group TEXT ${bytewise},
        uncounted SMALLINT, over_timeout SMALLINT, revived_time BIGINT, check_time BIGINT, failed_task TEXT, reason TEXT,
        PRIMARY KEY (execution_id, org_id)) ${clustered}`,
      `CREATE INDEX history_schedule_idx ON schedule_history (org_id, schedule_name, incarnation, ${newestFirst})`,
      `CREATE INDEX history_state_idx ON schedule_history (org_id, state, ${newestFirst}, schedule_name)`,
      `CREATE INDEX history_workflow_idx ON schedule_history (org_id, workflow_name, state, ${newestFirst})`,
      `CREATE INDEX history_open_idx ON schedule_history (org_id, schedule_name)
        WHERE (state IN ('waiting', 'starting', 'running') OR uncounted = 1)`,
      `CREATE INDEX history_group_idx ON schedule_history (org_id, concurrency_group, state)
        WHERE concurrency_group IS NOT NULL`,
      'CREATE INDEX history_range_idx ON schedule_history (org_id, last_slot) WHERE last_slot > slot',
      'CREATE INDEX history_check_idx ON schedule_history (check_time) WHERE check_time IS NOT NULL',
      'CREATE INDEX history_reason_idx ON schedule_history (workflow_id) WHERE workflow_id IS NOT NULL AND reason IS NOT NULL',

      `CREATE TABLE schedule_history_start (
        ${ofSchedule}, complete_from BIGINT NOT NULL, PRIMARY KEY (org_id, schedule_name)) ${clustered}`,
      `CREATE TABLE schedule_problem (
        ${ofSchedule}, problem ${key}, since BIGINT NOT NULL, execution_id TEXT, reason TEXT,
        PRIMARY KEY (org_id, schedule_name, problem)) ${clustered}`,
      'CREATE INDEX problem_since_idx ON schedule_problem (org_id, since, schedule_name)',
      `CREATE TABLE schedule_request (
        ${ofSchedule}, request_key ${key}, fingerprint TEXT NOT NULL, result_ids TEXT NOT NULL,
        created_time BIGINT NOT NULL, PRIMARY KEY (org_id, schedule_name, request_key))`,
      'CREATE INDEX request_created_idx ON schedule_request (created_time)',

      'ALTER TABLE workflow_schedule_execution ADD COLUMN incarnation TEXT',
      'ALTER TABLE schedule_reference ADD COLUMN run_limit BIGINT',
    ),
    batches('run history from skips', copySkips),
    batches('run history from waiting slots', copyWaitingSlots),
    batches('run history from records', copyRecords),
    batches('run history from watched runs', copyRuns),
    batches('run history from workflows', copyWorkflows),
    batches('run history summaries', summarizeSchedules),
    statements(
      'tables that the run history replaces',
      'DROP TABLE schedule_skip',
      'DROP TABLE schedule_waiting_slot',
      'DROP TABLE schedule_run',
    ),
  ];
}
