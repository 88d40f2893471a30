import { checkDatabaseUrl, isPostgresUrl } from '../../common/database-url.js';
import { duration, integer, optionalText, text } from '../setting.js';

const TIMEOUT_RANGE = { min: 1, max: 86_400_000 };

function checkPostgresUrl(url: string): void {
  if (!isPostgresUrl(url)) throw new Error('must be a postgres:// URL');
}

export const databaseKeys = {
  url: {
    ...text('downbeat.database.url', 'downbeat.db', 'A SQLite file, or a `postgres://` URL.', checkDatabaseUrl),
    secret: true,
  },
  directUrl: {
    ...optionalText(
      'downbeat.database.direct-url',
      'If `url` leads to a pooler such as PgBouncer: the same database without the pooler. One connection uses it to receive notifications from other nodes.',
      checkPostgresUrl,
    ),
    secret: true,
  },
  poolSize: integer(
    'downbeat.database.pool-size',
    10,
    'Connections to PostgreSQL for each node, which adds one more.',
    {
      min: 2,
      max: 500,
    },
  ),
  connectTimeout: duration(
    'downbeat.database.connect-timeout',
    '5s',
    'How long PostgreSQL may take to accept a connection or to answer a heartbeat.',
    TIMEOUT_RANGE,
  ),
  queryTimeout: duration(
    'downbeat.database.query-timeout',
    '30s',
    'The longest wait for a free connection, and for the reply to a statement.',
    TIMEOUT_RANGE,
  ),
  caFile: optionalText(
    'downbeat.database.ca-file',
    "A PEM file to verify PostgreSQL's certificate with; turns TLS on.",
  ),
};
