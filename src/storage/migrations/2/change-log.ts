import type { Dialect } from '../dialect.js';
import { type Step, statements } from '../steps.js';

export function changeLog({ bytewise, serialKey }: Dialect): Step[] {
  return [
    statements(
      'change_log',
      `CREATE TABLE change_log (
        id ${serialKey}, org_id VARCHAR(255) ${bytewise} NOT NULL DEFAULT 'default', time BIGINT NOT NULL,
        actor TEXT ${bytewise} NOT NULL, address TEXT, kind TEXT ${bytewise} NOT NULL, name TEXT ${bytewise} NOT NULL,
        action TEXT NOT NULL, revision BIGINT, before_json TEXT, after_json TEXT)`,
      'CREATE INDEX change_name_idx ON change_log (name, kind, org_id, id)',
      'CREATE INDEX change_time_idx ON change_log (time)',
    ),
    statements(
      'resource_owner',
      `CREATE TABLE resource_owner (
        kind TEXT ${bytewise} NOT NULL, name TEXT ${bytewise} NOT NULL, owner TEXT NOT NULL, PRIMARY KEY (kind, name))`,
    ),
  ];
}
