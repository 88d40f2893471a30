import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { findProgram, hasRedis, hasZooKeeper, testProcess, testRedis, testZooKeeper } from '../support/servers.js';
import { emptyDatabase, onEachStore, postgresUrl, scratchFolder, testDatabase } from '../support/stores.js';
import { cleanup, filesUnder, idsIn, many, readArchive, seed } from './harness.js';

async function seeded(store, workflows) {
  const url = await emptyDatabase(store);
  const database = await testDatabase(store, { url });
  await seed(database, workflows);
  return { database, start: (settings) => testProcess({ database: url, settings: cleanup(settings) }) };
}

const pass = (node) => node.post('/api/retention/runs?wait=true');

onEachStore('kill -9 in the middle of a pass', (store) => {
  it('leaves no half-deleted family, and no deletion without its audit entry and its copy', async () => {
    const workflows = many(1800, (index) => ({ age: 40 + (index % 7) }));
    const rootOf = (index) => workflows[index - (index % 3)].id;
    for (const [index, workflow] of workflows.entries()) if (index % 3) workflow.parent = rootOf(index);
    const { database, start } = await seeded(store, workflows);
    const folder = scratchFolder();
    const settings = { 'archive-directory': folder, 'batch-size': 5, 'batch-pause': 5, 'lock-type': 'local' };

    for (let round = 0; round < 2; round++) {
      const before = (await idsIn(database)).length;
      const node = await start(settings);
      await node.post('/api/retention/runs');
      await expect.poll(async () => (await idsIn(database)).length, { interval: 5 }).toBeLessThan(before);
      await node.kill();
      // On PostgreSQL a commit may still be on its way; this waits for it.
      await database.transaction((tx) => tx.serializeOn('retention'));

      const left = new Set(await idsIn(database));
      const gone = workflows.map(({ id }) => id).filter((id) => !left.has(id));
      expect(workflows.filter(({ id }, index) => left.has(id) !== left.has(rootOf(index)))).toEqual([]);
      expect(await idsIn(database, 'task')).toEqual([...left]);
      expect(await idsIn(database, 'retention_audit')).toEqual(gone);
      const copies = filesUnder(folder).filter((file) => file.endsWith('.jsonl.gz'));
      const copied = new Set(copies.flatMap(readArchive).map(({ workflowId }) => workflowId));
      expect(gone.filter((id) => !copied.has(id))).toEqual([]);
    }

    const node = await start({ 'lock-type': 'local' });
    await pass(node);
    const states = (await node.get('/api/retention/runs')).map(({ state }) => state);
    expect(states).toEqual(['COMPLETED', 'INTERRUPTED', 'INTERRUPTED']);
    expect(await idsIn(database)).toEqual([]);
    expect((await node.get('/api/retention/audit?size=0')).totalHits).toBe(workflows.length);
  });
});

it('a node that was killed holding the lock in its SQLite file can clean again at once', async () => {
  const { start } = await seeded('sqlite', many(3));
  const killed = await start({ 'batch-size': 1, 'batch-pause': '1h' });
  const { id } = await killed.post('/api/retention/runs');
  await killed.kill();
  const node = await start();
  expect((await node.get(`/api/retention/runs/${id}`)).state).toBe('INTERRUPTED');
  expect((await pass(node)).state).toBe('COMPLETED');
});

const prlimit = findProgram('prlimit');

it.skipIf(!prlimit || !postgresUrl)('an archive that runs out of room stops the pass before any delete', async () => {
  const input = JSON.stringify({ noise: randomBytes(20_000).toString('base64') });
  const { database, start } = await seeded(
    'postgres',
    many(20, () => ({ input })),
  );
  const folder = scratchFolder();
  const node = await start({ 'archive-directory': folder });
  // A limit on file size fails a write halfway, as a full disk does, and needs no privilege.
  const allow = (bytes) => execFileSync(prlimit, ['--pid', String(node.pid), `--fsize=${bytes}:`]);
  allow(4096);
  expect(await pass(node)).toMatchObject({
    state: 'FAILED',
    deleted: 0,
    error: expect.stringMatching(/archive .*EFBIG/),
  });
  expect([filesUnder(folder), (await idsIn(database)).length]).toEqual([[], 20]);
  allow('unlimited');
  expect(await pass(node)).toMatchObject({ state: 'COMPLETED', deleted: 20 });
});

const LOCKS = [
  ['database', true, async () => ({})],
  ['redis', hasRedis, async () => ({ 'downbeat.redis.url': (await testRedis()).url })],
  ['zookeeper', hasZooKeeper, async () => ({ 'downbeat.zookeeper.servers': (await testZooKeeper()).address })],
];

for (const [type, isInstalled, serve] of LOCKS) {
  describe.skipIf(!postgresUrl || !isInstalled)(`two nodes with the ${type} lock`, () => {
    it("never clean at once, and one takes over the other's lock when that one dies", async () => {
      const { database, start } = await seeded('postgres', many(5));
      // Each pass deletes one workflow and then stays in its pause, holding the lock.
      const settings = { 'lock-type': type, 'lock-lease-time': '5s', 'batch-size': 1, 'batch-pause': '1h' };
      Object.assign(settings, await serve());
      const nodes = await Promise.all([start(settings), start(settings)]);
      const ask = async (node) => (await node.call('POST', '/api/retention/runs')).status;

      const statuses = await Promise.all(nodes.map(ask));
      expect(statuses.toSorted()).toEqual([202, 409]);
      const [holder, other] = statuses[0] === 202 ? nodes : nodes.toReversed();
      await expect.poll(() => idsIn(database)).toHaveLength(4);
      expect(await ask(other)).toBe(409);

      await holder.kill();
      await expect.poll(() => ask(other), { interval: 200 }).toBe(202);
      await expect.poll(() => idsIn(database)).toHaveLength(3);
      const [taken, dead] = await other.get('/api/retention/runs');
      expect([taken.state, dead.state]).toEqual(['RUNNING', 'INTERRUPTED']);
      expect(await other.stop()).toMatchObject({ code: 0 });
    });
  });
}
