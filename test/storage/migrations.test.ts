/** Migrations of a made-up later format, so that each kind of step and each interruption can be tried. */

import { mkdirSync } from 'node:fs';
import { sql } from 'kysely';
import pg from 'pg';
import { describe, expect, onTestFinished, test } from 'vitest';
import { settingsFrom } from '../../src/config/settings.js';
import { readMetadata, writeMetadata } from '../../src/storage/metadata.js';
import { FORMAT_VERSION, FORMATS } from '../../src/storage/migrations/formats.js';
import { migrate } from '../../src/storage/migrations/migrate.js';
import { batches, index, statements } from '../../src/storage/migrations/steps.js';
import { postgresMigrationTarget } from '../../src/storage/postgres/migration-target.js';
import { reach } from '../../src/storage/postgres/session.js';
import { sqliteMigrationTarget } from '../../src/storage/sqlite/migration-target.js';
import { copyOfSaved } from '../released/saved-database.js';
import { testApp } from '../support/app.js';
import { countRows, withSql } from '../support/servers/sql.mjs';
import { hasPgBouncer, queryOnce, testPgBouncer } from '../support/servers.js';
import { emptyDatabase, onEachStore, postgresUrl, testDatabase, testLog } from '../support/stores.js';

const formatOf = (url) =>
  withSql(url, async (db) =>
    Number((await db.rows("SELECT value FROM downbeat_fact WHERE name = 'format-version'"))[0].value),
  );

/** Returns a function that migrates `url` to a format made of `steps`, and returns what it logged. */
async function migrator(store, url) {
  const database = store === 'sqlite' ? await testDatabase(store, { url }) : undefined;
  return async (...steps) => {
    const logged = [];
    const log = Object.assign(Object.create(testLog), {
      info: (details, message) => logged.push({ ...details, message }),
    });
    const formats = [...FORMATS, [() => steps]];
    if (database) return migrate(sqliteMigrationTarget(database, url, log), log, formats).then(() => logged);
    const options = settingsFrom({ 'downbeat.database.url': url, 'downbeat.database.query-timeout': '2s' }).database;
    const server = await reach(url, options);
    await server.connection.client.end();
    const target = postgresMigrationTarget(server, options, log);
    return migrate(target, log, formats)
      .finally(target.close)
      .then(() => logged);
  };
}

async function currentDatabase(store) {
  const url = await emptyDatabase(store);
  await (await testDatabase(store, { url })).close();
  return url;
}

const table = statements(
  'table',
  'CREATE TABLE item (id INTEGER, visits INTEGER)',
  'INSERT INTO item VALUES (1, 0), (2, 0), (3, 0)',
);
const visit = (after = async (_id) => {}) =>
  batches('visit', async (tx, cursor) => {
    const id = Number(cursor ?? 0) + 1;
    await sql`UPDATE item SET visits = visits + 1 WHERE id = ${id}`.execute(tx.query);
    await after(id);
    return id < 3 ? String(id) : undefined;
  });
const uniqueId = index('item_id', { on: 'item (id)', unique: true });

onEachStore('a migration', (store) => {
  test('that is interrupted keeps older versions out, and resumes without repeating a batch', async () => {
    const url = await currentDatabase(store);
    const run = await migrator(store, url);
    await expect(
      run(
        table,
        visit(async (id) => expect(id).not.toBe(2)),
        uniqueId,
      ),
    ).rejects.toThrow();
    await expect(testDatabase(store, { url })).rejects.toThrow('newer Downbeat');
    expect(await countRows(url, 'item WHERE visits = 1')).toBe(1);

    const logged = await run(table, visit(), uniqueId);
    expect(logged.filter(({ step }) => step).map(({ step, position }) => [step, position])).toEqual([
      ['visit', '1/2'],
      ['item_id', '2/2'],
    ]);
    expect(await countRows(url, 'item WHERE visits = 1')).toBe(3);
    expect(await run(table, visit(), uniqueId)).toEqual([]);
    if (store === 'sqlite') expect(await formatOf(`${url}.format-${FORMAT_VERSION}.backup`)).toBe(FORMAT_VERSION);
  });

  test('builds an index again after a failed attempt', async () => {
    const url = await currentDatabase(store);
    const run = await migrator(store, url);
    const unique = index('item_visits', { on: 'item (visits)', unique: true });
    await expect(run(table, unique)).rejects.toThrow(/unique/i);
    await withSql(url, (db) => db.rows('UPDATE item SET visits = id'));
    await run(table, unique);
    await expect(withSql(url, (db) => db.rows('UPDATE item SET visits = 0'))).rejects.toThrow(/unique/i);
  });
});

test('a SQLite file that cannot be backed up is not migrated', async () => {
  const { url } = await copyOfSaved(1, 'sqlite');
  mkdirSync(`${url}.format-1.backup`);
  await expect(testDatabase('sqlite', { url })).rejects.toThrow('must be backed up first');
  expect(await formatOf(url)).toBe(1);
});

describe.skipIf(!postgresUrl).each(['directly', 'through PgBouncer'])('on PostgreSQL, %s', (route) => {
  const routed = async (url) => (route === 'directly' ? url : (await testPgBouncer(url)).url);
  const it = test.skipIf(route !== 'directly' && !hasPgBouncer);

  it('nodes that start together migrate once, and a step may outlast the query timeout', async () => {
    const url = await currentDatabase('postgres');
    const run = await migrator('postgres', await routed(url));
    const slow = statements('slow', `SELECT pg_sleep(${route === 'directly' ? 2.2 : 0})`);
    await Promise.all([1, 2, 3].map(() => run(table, slow, uniqueId, visit())));
    expect(await countRows(url, 'item WHERE visits = 1')).toBe(3);
  });

  it('format 1 is not migrated while a node of version 0.1 is connected', async () => {
    const url = await routed((await copyOfSaved(1, 'postgres')).url);
    const oldNode = new pg.Client(url).on('error', () => {});
    await oldNode.connect();
    const heartbeat = setInterval(() => oldNode.query('/* downbeat */ SELECT 1').catch(() => {}), 500);
    onTestFinished(() => clearInterval(heartbeat));
    await oldNode.query('/* downbeat */ SELECT 1');
    await expect(testDatabase('postgres', { url })).rejects.toThrow('Downbeat 0.1 is still connected');
    expect(await formatOf(url)).toBe(1);
    clearInterval(heartbeat);
    await oldNode.end();
    expect(await readMetadata(await testDatabase('postgres', { url }), 'format-version')).toBe(String(FORMAT_VERSION));
  });
});

test.skipIf(!postgresUrl)(
  'a running node that finds a newer format changes nothing more, and is unhealthy',
  async () => {
    const app = await testApp({ store: 'postgres' });
    await queryOnce(app.databaseUrl, "UPDATE downbeat_fact SET value = '99' WHERE name = 'format-version'");
    await expect(app.platform.database.transaction((tx) => writeMetadata(tx, 'a', '1'))).rejects.toThrow(
      'stopped firing',
    );
    await expect
      .poll(() => app.platform.database.health(), { timeout: 10_000 })
      .toMatchObject({ healthy: false, message: expect.stringContaining('format 99') });
    await expect(writeMetadata(app.platform.database, 'a', '1')).rejects.toThrow('stopped firing');
  },
);
