import { type Migration, statements } from '../steps.js';

export const revokedTokens: Migration = ({ bytewise, clustered }) => [
  statements(
    'revoked-tokens',
    `CREATE TABLE revoked_token (id TEXT ${bytewise} PRIMARY KEY, expiry_time BIGINT NOT NULL) ${clustered}`,
    'CREATE INDEX revoked_token_expiry_idx ON revoked_token (expiry_time)',
  ),
];
