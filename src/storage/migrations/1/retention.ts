import type { Dialect } from '../dialect.js';

export const retentionStatements = ({ name, bytewise, clustered, serialKey }: Dialect): string[] => {
  const numberKey = name === 'sqlite' ? 'INTEGER PRIMARY KEY' : 'BIGINT PRIMARY KEY';
  return [
    `CREATE TABLE lock_lease (
      name TEXT ${bytewise} NOT NULL PRIMARY KEY,
      holder TEXT NOT NULL,
      expires_at BIGINT NOT NULL
    ) ${clustered}`,

    `CREATE TABLE retention_hold (
      workflow_id TEXT ${bytewise} NOT NULL PRIMARY KEY,
      workflow_name TEXT NOT NULL,
      reason TEXT NOT NULL,
      created_at BIGINT NOT NULL,
      created_by TEXT NOT NULL
    )`,

    `CREATE TABLE retention_pass (
      seq ${serialKey},
      id TEXT ${bytewise} NOT NULL UNIQUE,
      state TEXT NOT NULL,
      saved_at BIGINT NOT NULL,
      report TEXT NOT NULL
    )`,
    `CREATE INDEX retention_pass_running ON retention_pass (saved_at) WHERE state = 'RUNNING'`,

    `CREATE TABLE retention_audit_group (
      id ${numberKey},
      size BIGINT NOT NULL,
      workflow_name TEXT NOT NULL,
      deleted_at BIGINT NOT NULL,
      deleted_by TEXT NOT NULL,
      actor TEXT NOT NULL,
      pass_id TEXT,
      rule TEXT,
      archive TEXT
    )`,
    `CREATE TABLE retention_audit (
      id ${numberKey},
      group_id BIGINT NOT NULL,
      workflow_id TEXT ${bytewise} NOT NULL,
      status TEXT NOT NULL,
      end_time BIGINT NOT NULL,
      root_id TEXT
    )`,
    'CREATE INDEX retention_audit_by_workflow ON retention_audit (workflow_id)',

    `CREATE TABLE retention_note (
      workflow_id TEXT ${bytewise} NOT NULL PRIMARY KEY,
      root_id TEXT ${bytewise} NOT NULL,
      place BIGINT NOT NULL,
      deleted_by TEXT NOT NULL,
      busy_until BIGINT NOT NULL,
      note TEXT NOT NULL
    )`,
  ];
};
