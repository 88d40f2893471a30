import { expect, it } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../src/common/clock.js';
import { observe } from '../../src/common/clock-guard.js';
import { settingsFrom } from '../../src/config/settings.js';
import { onEachStore } from '../support/stores.js';
import { cleanerApp, cleanup } from './harness.js';

const GUARDED = { cron: '0 0 * * * *', 'downbeat.clock-jump-delay': '90m' };

/** Moves the clock to an hour's slot, and waits for the automatic pass that it starts. */
async function passAfter(app, ms) {
  app.clock.advance(ms);
  const latest = async () => (await app.get('/api/retention/runs?size=1'))[0];
  await expect.poll(latest).toMatchObject({ trigger: 'cron', state: 'COMPLETED', startTime: app.clock.now() });
  return latest();
}

async function runForAnHour(app) {
  app.clock.advance(30 * MINUTE);
  await app.platform.clockGuard.read();
  return passAfter(app, 30 * MINUTE);
}

const clockHealth = async (app) => (await app.get('/health')).healthResults.find(({ name }) => name === 'clock');

onEachStore('a clock that jumps ahead', (store) => {
  it('deletes and prunes nothing early, says so, and still allows a pass by hand', async () => {
    const app = await cleanerApp(store, GUARDED);
    await app.seed([{ id: 'new', age: 0.001 }, { id: 'audited' }, { id: 'expired' }]);
    await app.call('DELETE', '/api/workflow/audited/remove');

    const warning = expect.stringContaining('The clock jumped 400 days ahead');
    expect(await passAfter(app, 400 * DAY)).toMatchObject({ deleted: 1, warnings: [warning] });
    await runForAnHour(app);
    expect(await app.left()).toEqual(['new']);
    expect((await app.audit()).totalHits).toBe(2);
    expect(await clockHealth(app)).toMatchObject({ healthy: true, errorMessage: warning });
    expect((await app.get('/api/retention')).warnings).toEqual([warning]);

    expect(await app.dryRun()).toMatchObject({ wouldDelete: 1, warnings: [warning] });
    expect(await app.pass()).toMatchObject({ deleted: 1, warnings: [warning] });
  });

  it('is noticed across a restart, and trusted after the delay', async () => {
    const first = await cleanerApp(store, GUARDED);
    await first.seed([{ id: 'new', age: 0.001 }]);
    await first.platform.clockGuard.read();
    await first.stop();
    first.clock.advance(400 * DAY);

    const settings = { ...GUARDED, 'downbeat.database.url': first.databaseUrl };
    const app = await cleanerApp(store, settings, { clock: first.clock });
    await expect.poll(() => clockHealth(app)).toMatchObject({ details: { trusted: false } });
    expect(await runForAnHour(app)).toMatchObject({ deleted: 0 });
    expect(await runForAnHour(app)).toMatchObject({ deleted: 1 });
    expect(await clockHealth(app)).toMatchObject({ details: { trusted: true } });
  });
});

it('a correction undoes its jump, and an outage does not shorten the wait for an earlier jump', () => {
  const jumpsAfter = (...times) =>
    times.reduce((record, now) => observe(record, now, DAY), { lastSeen: 0, jumps: [] }).jumps;
  expect(jumpsAfter(400 * DAY, MINUTE)).toEqual([]);
  expect(jumpsAfter(2 * HOUR, 400 * DAY, 2 * HOUR)).toEqual([{ size: 2 * HOUR, age: 0 }]);
  expect(jumpsAfter(400 * DAY, 400 * DAY + MINUTE, 403 * DAY + MINUTE)).toEqual([
    { size: 400 * DAY, age: MINUTE },
    { size: 3 * DAY, age: 0 },
  ]);
});

it('the cron `-` allows manual passes only', async () => {
  const app = await cleanerApp('sqlite', { cron: '-' });
  await app.seed([{ id: 'expired' }]);
  app.clock.advance(DAY);
  expect(await app.get('/api/retention')).not.toHaveProperty('nextRunTime');
  expect(await app.pass()).toMatchObject({ deleted: 1, trigger: 'request' });
});

it.each(['s3://bucket/path', 'S3://bucket', 's3:/bucket', 'file:///tmp/archive'])('%s is no archive folder', (url) => {
  expect(() => settingsFrom(cleanup({ 'archive-directory': url }))).toThrow('not a URL');
});
