import type { Dialect } from '../dialect.js';

/** Every secondary index is partial, so that starting a workflow writes to as few as can be. */
export const engineStatements = ({ bytewise, clustered, serialKey }: Dialect): string[] => [
  `CREATE TABLE workflow (
    id TEXT ${bytewise} NOT NULL PRIMARY KEY,
    name TEXT ${bytewise} NOT NULL,
    version BIGINT NOT NULL,
    status TEXT NOT NULL,
    correlation_id TEXT ${bytewise},
    idempotency_key TEXT ${bytewise},
    parent_id TEXT ${bytewise},
    root_id TEXT ${bytewise},
    start_time BIGINT NOT NULL,
    update_time BIGINT NOT NULL,
    end_time BIGINT,
    wake_at BIGINT,
    revision BIGINT NOT NULL,
    snapshot TEXT,
    state TEXT NOT NULL,
    output TEXT,
    input TEXT NOT NULL,
    definition TEXT
  )`,
  'CREATE INDEX workflow_unfinished ON workflow (start_time) WHERE end_time IS NULL',
  'CREATE INDEX workflow_by_end ON workflow (end_time, id) WHERE end_time IS NOT NULL',
  'CREATE INDEX workflow_by_name_and_end ON workflow (name, end_time) WHERE end_time IS NOT NULL',
  'CREATE INDEX workflow_by_start ON workflow (start_time, status) WHERE end_time IS NOT NULL',
  'CREATE INDEX workflow_by_name_and_start ON workflow (name, start_time, status) WHERE end_time IS NOT NULL',
  'CREATE INDEX workflow_by_parent ON workflow (parent_id) WHERE parent_id IS NOT NULL',
  'CREATE INDEX workflow_by_correlation ON workflow (correlation_id) WHERE correlation_id IS NOT NULL',
  'CREATE INDEX workflow_by_key ON workflow (idempotency_key, end_time) WHERE idempotency_key IS NOT NULL',
  'CREATE INDEX workflow_by_wake ON workflow (wake_at) WHERE wake_at IS NOT NULL',

  `CREATE TABLE task (
    workflow_id TEXT ${bytewise} NOT NULL,
    seq BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    queue TEXT ${bytewise},
    queue_rank BIGINT,
    counted_as TEXT ${bytewise},
    state TEXT NOT NULL,
    output TEXT,
    input TEXT,
    PRIMARY KEY (workflow_id, seq)
  )`,
  'CREATE INDEX task_queued ON task (queue, queue_rank) WHERE queue IS NOT NULL',
  'CREATE INDEX task_counted ON task (counted_as) WHERE counted_as IS NOT NULL',

  `CREATE TABLE task_log (
    id ${serialKey},
    workflow_id TEXT ${bytewise} NOT NULL,
    seq BIGINT NOT NULL,
    created_time BIGINT NOT NULL,
    line TEXT NOT NULL
  )`,
  'CREATE INDEX task_log_by_task ON task_log (workflow_id, seq)',

  `CREATE TABLE workflow_snapshot (hash TEXT ${bytewise} NOT NULL PRIMARY KEY, definition TEXT NOT NULL)`,

  `CREATE TABLE task_admission (name TEXT ${bytewise} NOT NULL, admitted_at BIGINT NOT NULL, tasks BIGINT NOT NULL)`,
  'CREATE INDEX task_admission_by_name ON task_admission (name, admitted_at)',

  `CREATE TABLE task_poll (
    task_type TEXT ${bytewise} NOT NULL,
    domain TEXT ${bytewise} NOT NULL,
    worker_id TEXT NOT NULL,
    polled_at BIGINT NOT NULL,
    PRIMARY KEY (task_type, domain)
  ) ${clustered}`,
];
