import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { describe, expect, onTestFinished, test } from 'vitest';
import { StartupError } from '../../src/common/errors.js';
import { readMetadata, writeMetadata } from '../../src/storage/metadata.js';
import { backUp } from '../../src/storage/sqlite/backup.js';
import { SqliteFile } from '../../src/storage/sqlite/binding.js';
import { claimFile } from '../../src/storage/sqlite/claim.js';
import { emptyDatabase, scratchFolder, testDatabase } from '../support/stores.js';

const open = (url) => testDatabase('sqlite', { url });
const refusal = (url) =>
  open(url).then(
    () => 'It opened',
    (error) => error instanceof StartupError && error.message,
  );

/** A closed Downbeat database whose bytes `change` has edited. */
async function edited(change) {
  const url = await emptyDatabase();
  const database = await open(url);
  await database.insertMany(
    'downbeat_fact',
    Array.from({ length: 500 }, (_, n) => ({ name: `${n}`, value: 'x'.repeat(200) })),
  );
  await database.close();
  writeFileSync(url, change(readFileSync(url)));
  return url;
}

describe('start-up explains in one line', () => {
  test('a missing folder, and a folder for a file', async () => {
    const folder = scratchFolder();
    expect(await refusal(join(folder, 'absent/a.db'))).toMatch(/^The folder .*absent does not exist.*$/);
    expect(await refusal(folder)).toMatch(/is not a file/);
  });

  test("another program's file, which it leaves unchanged", async () => {
    const [text, foreign] = [await emptyDatabase(), await emptyDatabase()];
    writeFileSync(text, 'Dear diary\n'.repeat(100));
    new SqliteFile(foreign).exec('CREATE TABLE invoices (id)').close();
    const before = readFileSync(foreign);
    expect(await refusal(text)).toMatch(/is not a SQLite database/);
    expect(await refusal(foreign)).toMatch(/another program's database/);
    expect(readFileSync(foreign).equals(before)).toBe(true);
  });

  test('a truncated file, and one with a page overwritten', async () => {
    expect(await refusal(await edited((bytes) => bytes.subarray(0, bytes.length / 2)))).toMatch(/is damaged/);
    expect(await refusal(await edited((bytes) => bytes.fill(255, bytes.length - 4096)))).toMatch(/is damaged/);
  });

  test('a read-only file', async () => {
    // Permissions do not bind root, but SQLite only reads a file whose header asks for a newer writer.
    expect(await refusal(await edited((bytes) => bytes.fill(3, 18, 19)))).toMatch(/is read-only/);
  });
});

test('a file has one claim at a time, under whatever name', async () => {
  const url = await emptyDatabase();
  await open(url);
  symlinkSync(url, `${url}.link`);
  const release = claimFile(url);
  expect(() => claimFile(`${url}.link`)).toThrow('in use by another Downbeat process');
  release();
  claimFile(url)();
});

test('closing leaves one whole file, also after reader threads have used it', async () => {
  const url = await emptyDatabase();
  const database = await open(url);
  await writeMetadata(database, 'a', '1');
  await readMetadata(database.reader(), 'a');
  await database.close();
  expect(readdirSync(join(url, '..'))).toEqual(['test.db']);
});

test('the write-ahead log is copied into the file once commits have paused', async () => {
  const url = await emptyDatabase();
  const database = await open(url);
  await database.transaction((tx) => writeMetadata(tx, 'large', 'x'.repeat(2_000_000)));
  expect(statSync(url).size).toBeLessThan(2_000_000);
  await expect.poll(() => statSync(url).size).toBeGreaterThan(2_000_000);
});

test('a full disk is a 507 that loses nothing, and work goes on when there is room', async () => {
  const database = await testDatabase();
  await writeMetadata(database, 'before', 'kept');
  await sql`PRAGMA max_page_count = 1`.execute(database.query);
  const filling = database.transaction(async (tx) => {
    await writeMetadata(tx, 'first', 'half');
    await writeMetadata(tx, 'large', 'x'.repeat(1_000_000));
  });
  await expect(filling).rejects.toMatchObject({ status: 507, message: expect.stringContaining('disk is full') });
  expect([await readMetadata(database, 'before'), await readMetadata(database, 'first')]).toEqual(['kept', undefined]);
  await sql`PRAGMA max_page_count = 100000`.execute(database.query);
  await writeMetadata(database, 'large', 'x'.repeat(1_000_000));
  expect(await database.health()).toEqual({ healthy: true });
});

test('a file that turns read-only is a 503, and unhealthy until it takes a write again', async () => {
  const database = await testDatabase();
  await sql`PRAGMA query_only = ON`.execute(database.query);
  await expect(writeMetadata(database, 'a', '1')).rejects.toMatchObject({ status: 503 });
  expect(await database.health()).toEqual({ healthy: false, message: expect.stringContaining('read-only') });
  await sql`PRAGMA query_only = OFF`.execute(database.query);
  expect(await database.health()).toEqual({ healthy: true });
});

test('a file that is deleted or replaced while in use is unhealthy', async () => {
  const url = await emptyDatabase();
  const database = await open(url);
  const gone = { healthy: false, message: expect.stringContaining('deleted, moved or replaced') };
  expect(await database.health()).toEqual({ healthy: true });
  rmSync(url);
  expect(await database.health()).toEqual(gone);
  writeFileSync(url, '');
  expect(await database.health()).toEqual(gone);
});

test("another program's write lock is a 503, not a hang", async () => {
  const url = await emptyDatabase();
  const database = await open(url);
  const other = new SqliteFile(url).exec('BEGIN IMMEDIATE');
  onTestFinished(() => void other.close());
  await expect(writeMetadata(database, 'a', '1')).rejects.toThrow('locked by another program');
});

describe('a backup', () => {
  test('holds what was committed and nothing of a transaction under way', async () => {
    const [url, copy] = [await emptyDatabase(), await emptyDatabase()];
    const database = await open(url);
    await writeMetadata(database, 'committed', 'yes');
    await database.transaction(async (tx) => {
      await writeMetadata(tx, 'open', 'yes');
      backUp(url, copy, false);
    });
    const restored = await open(copy);
    expect([await readMetadata(restored, 'committed'), await readMetadata(restored, 'open')]).toEqual([
      'yes',
      undefined,
    ]);
    expect((await sql`PRAGMA auto_vacuum`.execute(restored.query)).rows).toEqual([{ auto_vacuum: 2 }]);
  });

  test('replaces a file only when told to, and never a database in use', async () => {
    const [url, copy, live] = [await emptyDatabase(), await emptyDatabase(), await emptyDatabase()];
    await Promise.all([open(url), open(live)]);
    backUp(url, copy, false);
    expect(() => backUp(url, copy, false)).toThrow('--force');
    expect(backUp(url, copy, true)).toBeGreaterThan(0);
    expect(() => backUp(url, url, true)).toThrow('the database itself');
    expect(() => backUp(url, live, true)).toThrow('is in use');
  });

  test('of a missing or damaged file leaves nothing behind', async () => {
    const folder = join(scratchFolder(), 'backups');
    mkdirSync(folder);
    const [absent, broken] = [await emptyDatabase(), await edited((bytes) => bytes.fill(255, 20_000))];
    expect(() => backUp(absent, join(folder, 'a.db'), false)).toThrow('There is no database');
    expect(() => backUp(broken, join(folder, 'a.db'), false)).toThrow('is damaged');
    expect([readdirSync(folder), existsSync(absent)]).toEqual([[], false]);
  });
});
