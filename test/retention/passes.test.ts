import { statSync } from 'node:fs';
import { sql } from 'kysely';
import { describe, expect, it } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../../src/common/clock.js';
import { settingsFrom } from '../../src/config/settings.js';
import { testApp } from '../support/app.js';
import { eventually } from '../support/eventually.js';
import { onEachStore, postgresUrl, testDatabase } from '../support/stores.js';
import { cleanerApp, cleanup, idsIn, many } from './harness.js';

const ONE_AT_A_TIME = { 'batch-size': 1, 'batch-pause': '1h' };

/** Starts a pass over three workflows, and waits until it pauses after the first. */
async function pausedPass(app) {
  await app.seed(many(3));
  const { status, body } = await app.call('POST', '/api/retention/runs');
  expect([status, body.state]).toEqual([202, 'RUNNING']);
  await expect.poll(app.left).toHaveLength(2);
  return body.id;
}

async function ending(app, id) {
  await eventually(app.clock, async () => (await app.report(id)).state).not.toBe('RUNNING');
  return app.report(id);
}

describe("the cleaner's settings", () => {
  it('have the defaults that were asked for, and leave it off', async () => {
    const app = await testApp();
    const status = await app.get('/api/retention');
    expect(status.settings).toMatchObject({
      enabled: false,
      cron: '0 0 * * * *',
      retentionDays: 30,
      catchUpDays: 7,
      lockLeaseTime: 2 * HOUR,
      maxIterationsPerDay: 100,
      batchPause: SECOND,
    });
    expect(status.nextRunTime).toBeUndefined();
    expect((await app.call('POST', '/api/retention/runs')).status).toBe(409);
    expect(await app.post('/api/retention/runs?dryRun=true&wait=true')).toMatchObject({ state: 'COMPLETED' });
  });

  it.each([
    [{ 'retention-days': -1 }, 'at least 0'],
    [{ cron: '0 * * *' }, 'fields'],
    [{ cron: '0 0 0 31 4 *' }, 'never'],
    [{ 'downbeat.zookeeper.servers': 'zk:99999' }, 'host:port'],
  ])('refuse %j', (settings, message) => {
    expect(() => settingsFrom(cleanup(settings))).toThrow(message);
  });

  it.each([
    ['redis', 'downbeat.redis.url'],
    ['zookeeper', 'downbeat.zookeeper.servers'],
  ])('stop start-up when the %s lock has no server', async (type, key) => {
    await expect(cleanerApp('sqlite', { 'lock-type': type })).rejects.toThrow(key);
  });

  it('warn of a retention that ends beyond the buckets, when sweep-older is off', async () => {
    const app = await cleanerApp('sqlite', { 'sweep-older': false });
    const rules = [1, 7, 8].map((days) => ({ workflow: `w${days}`, days }));
    const { warnings } = await app.put('/api/retention/rules', rules);
    expect(warnings).toEqual([expect.stringMatching(/never deleted.*retention-days, rule 3 \(w8\)$/)]);
    expect((await app.get('/api/retention')).warnings).toEqual(warnings);
  });

  it('allow a retention of 0 days, with a warning', async () => {
    const app = await cleanerApp('sqlite', { 'retention-days': 0 });
    expect((await app.get('/api/retention')).warnings).toEqual([expect.stringContaining('as soon as it ends')]);
  });
});

onEachStore('a pass', (store) => {
  it('goes on from its cap next time, so that kept rows cannot starve the rest', async () => {
    const app = await cleanerApp(store, { 'batch-size': 2, 'max-iterations-per-day': 2 });
    await app.seed(many(9, (index) => ({ age: 100 - index })));
    for (const { id } of many(4)) await app.hold(id);
    expect(await app.pass()).toMatchObject({ capped: true, kept: 4, deleted: 0, expected: 9 });
    app.clock.advance(HOUR);
    expect(await app.dryRun()).toMatchObject({ capped: true, wouldDelete: 4 });
    expect(await app.pass()).toMatchObject({ capped: true, kept: 0, deleted: 4 });
    expect(await app.pass()).toMatchObject({ capped: false, deleted: 1 });
    expect(await app.pass()).toMatchObject({ capped: false, kept: 4 });
  });

  it('shows its progress, keeps others out, and outlasts its lease by renewing it', async () => {
    const app = await cleanerApp(store, { ...ONE_AT_A_TIME, 'lock-lease-time': '10s' });
    const id = await pausedPass(app);
    const expiry = async () => (await idsIn(app.database, 'lock_lease', 'expires_at'))[0] - app.clock.now();
    for (let step = 0; step < 3; step++) {
      app.clock.advance(6 * SECOND);
      await expect.poll(expiry).toBe(10 * SECOND);
      await expect.poll(() => idsIn(app.database, 'retention_pass', 'saved_at')).toEqual([app.clock.now()]);
    }
    expect((await app.get('/api/retention')).lastRun).toMatchObject({ id, state: 'RUNNING', deleted: 1, expected: 3 });
    expect((await app.call('POST', '/api/retention/runs?dryRun=true')).status).toBe(409);
    expect(await ending(app, id)).toMatchObject({ state: 'COMPLETED', deleted: 3 });
  });

  it('stops deleting when it has lost the lock', async () => {
    const app = await cleanerApp(store, ONE_AT_A_TIME);
    const id = await pausedPass(app);
    await app.database.query.updateTable('lock_lease').set({ holder: 'another' }).execute();
    expect(await ending(app, id)).toMatchObject({ state: 'STOPPED', deleted: 1, error: 'The lock was lost' });
    expect(await idsIn(app.database, 'lock_lease', 'holder')).toEqual(['another']);
  });
});

describe('a pass', () => {
  it('gives each day its own cap, and leaves older days alone when sweep-older is off', async () => {
    const settings = { 'batch-size': 1, 'max-iterations-per-day': 1, 'catch-up-days': 2, 'sweep-older': false };
    const app = await cleanerApp('sqlite', settings);
    await app.seed([29.9, 30.1, 30.2, 31.1, 31.2, 32.1].map((age) => ({ id: String(age), age })));
    expect(await app.pass()).toMatchObject({ deleted: 2, outOfReach: [expect.stringContaining('sweep-older')] });
    expect(await app.left()).toEqual(['29.9', '30.1', '31.1', '32.1']);
  });

  it('heeds a rule that is lengthened while it runs', async () => {
    const app = await cleanerApp('sqlite', ONE_AT_A_TIME);
    const id = await pausedPass(app);
    await app.put('/api/retention/rules', [{ workflow: '*', days: 365 }]);
    expect(await ending(app, id)).toMatchObject({ deleted: 1, keptByReason: { young: 2 } });
  });

  it('stops between batches when the server stops, answers whoever waits for it, and frees the lock', async () => {
    const app = await cleanerApp('sqlite', ONE_AT_A_TIME);
    await app.seed(many(3));
    const waiting = app.pass();
    await expect.poll(app.left).toHaveLength(2);
    await app.stop();
    expect(await waiting).toMatchObject({ state: 'STOPPED', deleted: 1, error: 'The server was stopping' });
    expect(await idsIn(await testDatabase('sqlite', { url: app.databaseUrl }), 'lock_lease', 'name')).toEqual([]);
  });

  it('is marked as interrupted once its node has been silent for long', async () => {
    const app = await cleanerApp();
    const report = { id: 'dead', state: 'RUNNING', deleted: 4 };
    const row = { id: 'dead', state: 'RUNNING', saved_at: app.clock.now(), report: JSON.stringify(report) };
    await app.database.insertMany('retention_pass', [row]);
    app.clock.advance(MINUTE);
    expect(await ending(app, 'dead')).toMatchObject({ state: 'INTERRUPTED', deleted: 4 });
  });

  it('is announced, and shows in the metrics', async () => {
    const app = await cleanerApp();
    const heard = [];
    for (const name of ['workflowsDeleted', 'passEnded']) app.events.on(name, (event) => heard.push(event));
    await app.seed(many(3));
    await app.hold('w000000');
    app.clock.advance(HOUR);
    const { id } = await app.pass();
    expect(heard).toEqual([
      { count: 2, by: 'cleaner' },
      { id, state: 'COMPLETED', succeeded: true, dryRun: false },
    ]);
    app.clock.advance(MINUTE);
    await app.dryRun();
    const metrics = () => app.get('/metrics');
    expect(await metrics()).toContain('\ndownbeat_cleanup_seconds_since_good_pass 60\n');
    await expect.poll(metrics).toContain('\ndownbeat_cleanup_backlog_workflows 1\n');
  });

  it('gives the space in the SQLite file back', async () => {
    const app = await cleanerApp();
    await app.seed(many(3000, () => ({ input: JSON.stringify({ text: 'x'.repeat(6000) }) })));
    await sql`PRAGMA wal_checkpoint`.execute(app.database.query);
    const size = () => statSync(app.databaseUrl).size;
    await expect.poll(size).toBeGreaterThan(18e6);
    await app.pass();
    await expect.poll(size).toBeLessThan(2e6);
  });
});

describe("the cleaner's cron", () => {
  const HOURLY = { cron: '0 0 * * * *' };
  const passes = (app) => app.get('/api/retention/runs');

  it('starts a pass at its slot, in its zone', async () => {
    const app = await cleanerApp('sqlite', { cron: '0 0 3 * * *', zone: 'Europe/Berlin' });
    await app.seed(many(1));
    expect((await app.get('/api/retention')).nextRunTime).toBe(app.clock.now() + 2 * HOUR);
    app.clock.advance(2 * HOUR);
    await expect.poll(() => passes(app)).toMatchObject([{ trigger: 'cron', state: 'COMPLETED', deleted: 1 }]);
  });

  it('skips a slot at which the lock is held, and does not make up for it', async () => {
    const skipped = [];
    const ignore = () => {};
    const info = (_fields, message) => message.includes('pass was skipped') && skipped.push(message);
    const app = await cleanerApp('sqlite', HOURLY, { log: { debug: ignore, info, warn: ignore, error: ignore } });
    const lease = { name: 'workflow-history-cleanup', holder: 'another', expires_at: app.clock.now() + 1.5 * HOUR };
    await app.database.insertMany('lock_lease', [lease]);
    app.clock.advance(HOUR);
    await expect.poll(() => skipped).toHaveLength(1);
    app.clock.advance(0.75 * HOUR);
    expect(await passes(app)).toEqual([]);
    app.clock.advance(0.25 * HOUR);
    await expect.poll(() => passes(app)).toMatchObject([{ startTime: app.clock.now() }]);
  });

  it.skipIf(!postgresUrl)('runs a slot once, though several nodes see it and no lock keeps them apart', async () => {
    const settings = { ...HOURLY, 'lock-type': 'noop' };
    const first = await cleanerApp('postgres', settings);
    const shared = { ...settings, 'downbeat.database.url': first.databaseUrl };
    const second = await cleanerApp('postgres', shared, { clock: first.clock });
    for (const count of [1, 2, 3]) {
      first.clock.advance(HOUR);
      await expect.poll(() => passes(second)).toMatchObject(Array(count).fill({ state: 'COMPLETED' }));
    }
    await second.stop();
    expect(await passes(first)).toHaveLength(3);
  });
});

onEachStore('the backlog', (store) => {
  it('is counted by age, with the cut-off as an edge', async () => {
    const app = await cleanerApp(store);
    await app.put('/api/retention/rules', [{ workflow: 'noisy', days: 10 }]);
    await app.seed([
      ...[0, 0.5, 9.9, 10, 45, 4000].map((age) => ({ id: `${age}`, age })),
      { id: 'r', status: 'RUNNING' },
    ]);
    const { backlog, cutOff, cutOffDays } = await app.get('/api/retention');
    expect([cutOff, cutOffDays]).toEqual([app.clock.now() - 10 * DAY, 10]);
    expect(backlog).toMatchObject({ total: 6, pastCutOff: 3 });
    expect(backlog.buckets.filter(({ count }) => count > 0)).toEqual([
      { fromDays: 0, toDays: 1, count: 2, pastCutOff: false },
      { fromDays: 7, toDays: 10, count: 1, pastCutOff: false },
      { fromDays: 10, toDays: 14, count: 1, pastCutOff: true },
      { fromDays: 30, toDays: 60, count: 1, pastCutOff: true },
      { fromDays: 365, count: 1, pastCutOff: true },
    ]);
  });
});
