import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { describe, expect, onTestFinished, test } from 'vitest';
import { StartupError } from '../../src/common/errors.js';
import { settingsFrom } from '../../src/config/settings.js';
import { readMetadata, writeMetadata } from '../../src/storage/metadata.js';
import { FORMAT_VERSION } from '../../src/storage/migrations/formats.js';
import { openDatabase } from '../../src/storage/open.js';
import { NoticeQueue } from '../../src/storage/postgres/notice-queue.js';
import { ServerClock } from '../../src/storage/postgres/server-clock.js';
import * as servers from '../support/servers.js';
import { emptyDatabase, postgresUrl, testLog } from '../support/stores.js';

const { queryOnce } = servers;

async function open(url, more = {}, log = testLog) {
  const keys = Object.entries({ url, ...more }).map(([name, value]) => [`downbeat.database.${name}`, value]);
  const database = await openDatabase(settingsFrom(Object.fromEntries(keys)).database, log);
  onTestFinished(() => database.close());
  return database;
}
const refusal = (...given) =>
  open(...given).then(
    () => 'It opened',
    (error) => (error instanceof StartupError ? error.message : error),
  );
const rowsOf = async (on, statement) => (await sql.raw(statement).execute(on.query)).rows;

function heardOn(database) {
  const heard = [];
  database.listen('topic', (payload) => heard.push(payload));
  return heard;
}

describe.skipIf(!postgresUrl)('PostgreSQL', () => {
  test('nodes that boot at once on an empty database all come up', async () => {
    const url = await emptyDatabase('postgres');
    const nodes = await Promise.all([1, 2, 3, 4].map(() => open(url)));
    expect(await Promise.all(nodes.map((node) => readMetadata(node, 'format-version')))).toEqual(
      Array(4).fill(String(FORMAT_VERSION)),
    );
  });

  test('currentSchema is used, unless the tables are already in the default schema; unknown parameters get a warning', async () => {
    const warnings = [];
    const log = Object.assign(Object.create(testLog), { warn: (_, message) => warnings.push(message) });
    const schemaAt = async (url) => (await rowsOf(await open(url, {}, log), 'SELECT current_schema() AS name'))[0].name;
    const url = await emptyDatabase('postgres');
    const role = new URL(url).username;
    const [first, second] = [`${role} A`, `${role}_b`];
    await queryOnce(
      postgresUrl,
      `CREATE SCHEMA "${first}" AUTHORIZATION ${role}; CREATE SCHEMA ${second} AUTHORIZATION ${role}`,
    );
    onTestFinished(() => queryOnce(postgresUrl, `DROP SCHEMA "${first}", ${second} CASCADE`));
    const inFirst = `${url}?currentSchema=${encodeURIComponent(`"${first}",public`)}`;
    expect(await refusal(`${url}?currentSchema=absent`)).toContain('CREATE SCHEMA');
    if (servers.hasPgBouncer) expect(await refusal((await servers.testPgBouncer(inFirst)).url)).toContain('ALTER ROLE');
    expect([await schemaAt(inFirst), await schemaAt(url), await schemaAt(inFirst), warnings]).toEqual([
      first,
      role,
      first,
      [],
    ]);
    expect(await schemaAt(`${url}?currentSchema=${second}&sslMode=require&connectTimeout=5`)).toBe(role);
    expect(warnings).toEqual([
      expect.stringContaining('"sslMode" is ignored; did you mean sslmode?'),
      expect.stringContaining('use downbeat.database.connect-timeout'),
      expect.stringContaining('already in the default schema'),
    ]);
  });

  test('several hosts are refused by name, and sslrootcert=system demands TLS', async () => {
    const { host } = new URL(postgresUrl);
    for (const url of [`postgres://u:a,b@${host},${host}/db`, `postgres:///db?host=${host},${host}`]) {
      expect(await refusal(url)).toContain('several hosts');
    }
    expect(await refusal(`${postgresUrl}?sslrootcert=system`)).toMatch(/does not support SSL|certificate/);
    expect(await refusal(`${postgresUrl}?sslrootcert=system&sslmode=require`)).toContain('needs sslmode=verify-full');
  });

  test('a notice reaches its own node at once, others once, and another schema never', async () => {
    const url = await emptyDatabase('postgres');
    const [a, b, stranger] = [await open(url), await open(url), await open(await emptyDatabase('postgres'))];
    const heard = [a, b, stranger].map(heardOn);
    await a.transaction((tx) => tx.notify('topic', "it's\0 日本"));
    expect(heard[0]).toEqual(["it's\0 日本"]);
    await expect.poll(() => heard[1]).toEqual(["it's\0 日本"]);
    await b.notify('topic', 'reply');
    await expect.poll(() => heard[0]).toEqual(["it's\0 日本", 'reply']);
    expect(heard[2]).toEqual([]);
  });

  test('cut connections are a 503, and queries and notices come back unaided', async () => {
    const url = await emptyDatabase('postgres');
    const proxy = await servers.testProxy(url);
    const [node, other] = [await open(proxy.url), await open(url)];
    const heard = heardOn(node);
    const cut = node.transaction(async (tx) => {
      await writeMetadata(tx, 'half', 'done');
      proxy.refuse();
      await writeMetadata(tx, 'rest', 'done');
    });
    await expect(cut).rejects.toMatchObject({ status: 503 });
    await expect.poll(() => node.health()).toEqual({ healthy: false, message: expect.stringContaining('unavailable') });
    proxy.restore();
    await expect.poll(() => node.health()).toEqual({ healthy: true });
    expect(await readMetadata(node, 'half')).toBeUndefined();
    await other.notify('topic', 'back');
    await expect.poll(() => heard).toEqual(['back']);
  });

  test('a black hole fails calls when the heartbeat goes unanswered, and lets the node close', async () => {
    const proxy = await servers.testProxy(await emptyDatabase('postgres'));
    const node = await open(proxy.url, { 'connect-timeout': '1500ms', 'query-timeout': '1h' });
    await readMetadata(node, 'a');
    proxy.blackHole();
    await expect(readMetadata(node, 'a')).rejects.toThrow('no reply within 1500 ms');
    expect(node.health().healthy).toBe(false);
    await node.close();
  });

  test('a statement that takes too long fails, and the next one works', async () => {
    const node = await open(await emptyDatabase('postgres'), { 'query-timeout': '2s' });
    const slow = 'SELECT pg_sleep(60)';
    const calls = [rowsOf(node, slow), node.transaction((tx) => rowsOf(tx, slow))];
    await Promise.all(calls.map((call) => expect(call).rejects.toMatchObject({ status: 503 })));
    expect(await rowsOf(node, 'SELECT 1 AS n')).toEqual([{ n: 1 }]);
  });

  test('the loser of a deadlock runs again', async () => {
    const node = await open(await emptyDatabase('postgres'));
    const holding = [];
    const takeBoth = (first, second) =>
      node.transaction(async (tx) => {
        await tx.serializeOn(first);
        holding.push(first);
        await expect.poll(() => holding.length).toBeGreaterThan(1);
        await tx.serializeOn(second);
      });
    const [a, b] = [randomUUID(), randomUUID()];
    await Promise.all([takeBoth(a, b), takeBoth(b, a)]);
    expect(holding).toHaveLength(3);
  });

  test('a transaction whose failed statement was swallowed does not pass for committed', async () => {
    const node = await open(await emptyDatabase('postgres'));
    await expect(node.transaction((tx) => rowsOf(tx, 'SELECT 1/0').catch(() => {}))).rejects.toThrow('rolled back');
  });

  test('start-up explains an unreachable server, a wrong URL and foreign tables, and keeps the password', async () => {
    const port = await servers.freePort();
    expect(await refusal(`postgres://me:hunter2@127.0.0.1:${port}/a`)).toBe(
      `Cannot use PostgreSQL at 127.0.0.1:${port}/a: connect ECONNREFUSED 127.0.0.1:${port}.`,
    );
    expect(await refusal('postgres://me:hunter2/x@127.0.0.1/a')).toMatch(/^(?!.*hunter2).*Percent-encode/);
    const url = await emptyDatabase('postgres');
    expect(await refusal(`${url}?sslmode=requier`)).toMatch(/sslmode must be one of/);
    expect(await refusal(`${url}?options=-c%20default_transaction_read_only=on`)).toMatch(/read-only/);
    await queryOnce(url, 'CREATE TABLE workflow_schedule (id INT)');
    expect(await refusal(`${url}?sslmode=prefer`)).toMatch(/another program's tables.*workflow_schedule/);
  });
});

describe.skipIf(!postgresUrl || !servers.hasPgBouncer)('behind PgBouncer', () => {
  test('no setting and no LISTEN is left in the shared session', async () => {
    const { url } = await servers.testPgBouncer(await emptyDatabase('postgres'), { poolSize: 1 });
    const node = await open(url);
    const show = "SELECT current_setting('idle_in_transaction_session_timeout') AS timeout";
    expect(await node.transaction((tx) => rowsOf(tx, show))).toEqual([{ timeout: '5s' }]);
    expect(await queryOnce(url, show)).toEqual([{ timeout: '0' }]);
    expect(await queryOnce(url, 'SELECT pg_listening_channels()')).toEqual([]);
  });

  test('a direct URL lets a node hear the others', async () => {
    const direct = await emptyDatabase('postgres');
    const { url } = await servers.testPgBouncer(direct);
    const heard = heardOn(await open(url, { 'direct-url': direct }));
    await (await open(url)).notify('topic', 'hello');
    await expect.poll(() => heard).toEqual(['hello']);
  });
});

test.skipIf(!servers.hasPostgres)(
  'TLS is verified as sslmode says, and a database that is not UTF8 is refused',
  async () => {
    const { url, caFile } = await servers.testPostgres({ tls: true });
    expect(await refusal(url)).toMatch(/no encryption/);
    expect(await refusal(`${url}?sslmode=verify-full`)).toMatch(/self.signed certificate/);
    expect(await refusal(url, { 'ca-file': 'absent.pem' })).toMatch(/absent.pem/);
    expect(await refusal(url, { 'ca-file': caFile })).toBe('It opened');
    const node = await open(`${url}?sslmode=require`);
    await rowsOf(node, "CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0");
    expect(await refusal(url.replace(/postgres$/, 'latin?sslmode=require'))).toMatch(/encoding is LATIN1/);
  },
);

test('equal notices merge while they wait, and one too long for PostgreSQL is left out', () => {
  const [outbox, other] = [new NoticeQueue(), new NoticeQueue()];
  for (const payload of ['a', 'a', 'é'.repeat(4000), 'b']) outbox.add(['topic', payload]);
  expect(outbox.take().map((text) => other.noticeIn(text)[1])).toEqual(['a', 'b']);
  expect(other.noticeIn('not ours')).toBeUndefined();
});

test("the clock is never ahead of the server's, ignores a slow reply, and follows a step either way", async () => {
  let [timer, offset] = [0, 1_000_000];
  const clock = new ServerClock(() => timer);
  const synchronise = (there, back) =>
    clock.synchronise(async () => {
      timer += there;
      const reading = timer + offset;
      timer += back;
      return reading;
    });
  const behind = () => timer + offset - clock.now();
  await synchronise(2, 2);
  expect(behind()).toBe(2);
  await synchronise(2, 900);
  expect(behind()).toBe(3);
  for (const step of [-60_000, 3_600_000]) {
    offset += step;
    await synchronise(1, 1);
    expect(behind()).toBe(1);
  }
});
