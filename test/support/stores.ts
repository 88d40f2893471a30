/** Fresh databases for tests, on each store. */

import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { describe, onTestFinished } from 'vitest';
import { settingsFrom } from '../../src/config/settings.js';
import { openDatabase } from '../../src/storage/open.js';
import { queryOnce } from './servers/postgres.mjs';

/** Silent unless TEST_LOG names a level. */
export const testLog = pino({ level: process.env.TEST_LOG ?? 'silent' });

/** The URL of the PostgreSQL server that the test run shares; undefined when none is installed. */
export const postgresUrl = process.env.TEST_POSTGRES_URL;

/** A folder that goes when the test ends. `atEnd` takes the clean-up, for a folder that a whole suite shares. */
export function scratchFolder(atEnd = onTestFinished) {
  const folder = mkdtempSync(join(tmpdir(), 'downbeat-'));
  atEnd(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

const administer = (statement) => queryOnce(postgresUrl, statement);

/** The file name or URL of an empty database that goes when the test ends. */
export async function emptyDatabase(store = 'sqlite', atEnd = onTestFinished) {
  if (store === 'sqlite') return join(scratchFolder(atEnd), 'test.db');
  // A schema is far quicker to make and drop than a database.
  const schema = `test_${randomUUID().replaceAll('-', '')}`;
  await administer(`CREATE ROLE ${schema} LOGIN; CREATE SCHEMA AUTHORIZATION ${schema}`);
  atEnd(() =>
    administer(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '${schema}';
      DROP SCHEMA ${schema} CASCADE; DROP ROLE ${schema}`),
  );
  const url = new URL(postgresUrl);
  url.username = schema;
  return url.href;
}

/** An open, migrated `Database` that closes when the test ends. */
export async function testDatabase(store = 'sqlite', { clock, url, atEnd = onTestFinished } = {}) {
  const settings = settingsFrom({ 'downbeat.database.url': url ?? (await emptyDatabase(store, atEnd)) });
  const database = await openDatabase(settings.database, testLog, clock);
  atEnd(() => database.close());
  return database;
}

/** Declares the same suite for each store. */
export function onEachStore(title, suite) {
  describe(`${title}, on SQLite`, () => suite('sqlite'));
  describe.skipIf(!postgresUrl)(`${title}, on PostgreSQL`, () => suite('postgres'));
}
