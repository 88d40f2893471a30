import { duration, integer, optionalText, text } from '../setting.js';

export const databaseKeys = {
  url: { ...text('downbeat.database.url', 'downbeat.db', 'A SQLite file, or a `postgres://` URL.'), secret: true },
  poolSize: integer('downbeat.database.pool-size', 10, 'Connections to PostgreSQL, for each node.', {
    min: 2,
    max: 500,
  }),
  connectTimeout: duration('downbeat.database.connect-timeout', '5s', 'The longest wait for a connection.', { min: 1 }),
  queryTimeout: duration('downbeat.database.query-timeout', '30s', 'The longest wait for a reply from PostgreSQL.', {
    min: 1,
  }),
  caFile: optionalText(
    'downbeat.database.ca-file',
    "A PEM file to verify PostgreSQL's certificate with; turns TLS on.",
  ),
};
