import { index, type Migration, statements } from '../steps.js';

export const retention: Migration = ({ bytewise, clustered }) => [
  statements(
    'retention-holds-and-audit',
    `CREATE TABLE retention_legal_hold (name TEXT ${bytewise} NOT NULL PRIMARY KEY, hold TEXT NOT NULL)`,
    `CREATE TABLE retention_legal_hold_key (
      key TEXT ${bytewise} NOT NULL,
      name TEXT ${bytewise} NOT NULL,
      PRIMARY KEY (key, name)
    ) ${clustered}`,
    `ALTER TABLE retention_audit ADD COLUMN correlation_id TEXT ${bytewise}`,
    'ALTER TABLE retention_audit ADD COLUMN parent_id TEXT',
    'ALTER TABLE retention_audit_group ADD COLUMN schedule_name TEXT',
    'ALTER TABLE retention_audit_group ADD COLUMN archive_sha256 TEXT',
    'ALTER TABLE retention_audit_group ADD COLUMN address TEXT',
    'ALTER TABLE retention_audit_group ADD COLUMN reason TEXT',
    'ALTER TABLE retention_pass ADD COLUMN stop_reason TEXT',
  ),
  index('retention_audit_by_correlation', {
    on: 'retention_audit (correlation_id)',
    where: 'correlation_id IS NOT NULL',
  }),
  index('retention_audit_by_root', { on: 'retention_audit (root_id)', where: 'root_id IS NOT NULL' }),
];
