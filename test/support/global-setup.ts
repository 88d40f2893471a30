/** Starts the PostgreSQL server that a test run shares, unless TEST_POSTGRES_URL names one. */

import { hasPostgres, startPostgres } from './servers/postgres.mjs';

export default async function setUp() {
  if (process.env.TEST_POSTGRES_URL || !hasPostgres) return;
  const postgres = await startPostgres();
  process.env.TEST_POSTGRES_URL = postgres.url;
  return () => postgres.stop();
}
