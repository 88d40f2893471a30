import type { Dialect } from '../dialect.js';

export const metadataStatements = ({ bytewise }: Dialect): string[] => [
  `CREATE TABLE definition (
    kind TEXT ${bytewise} NOT NULL,
    name TEXT ${bytewise} NOT NULL,
    version BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    json TEXT,
    PRIMARY KEY (kind, name, version)
  )`,
  'CREATE INDEX definition_by_revision ON definition (revision)',
];
