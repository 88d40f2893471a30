import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { HOUR } from '../../src/common/clock.js';
import { cleanup, seed } from '../retention/harness.js';
import { testApp } from '../support/app.js';
import { commandLineOf, downbeat } from '../support/command-line.js';
import { eventually } from '../support/eventually.js';
import { ManualClock } from '../support/manual-clock.js';
import { defineWorkflow } from '../support/servers/workload.mjs';
import { emptyDatabase, onEachStore, scratchFolder } from '../support/stores.js';

const T0 = Date.parse('2027-01-04T00:00:00Z');
const restore = (database, ...file) => downbeat(['db', 'restore', ...file, '--database', database, '--json']);

/** Hourly schedules, backed up at 00:30 and restored at 03:30. */
async function restored(store) {
  const clock = new ManualClock(T0 + HOUR / 2);
  const settings = cleanup({ 'downbeat.database.url': await emptyDatabase(store) });
  const before = await testApp({ clock, settings });
  await defineWorkflow(before, 'quick', [{ name: 'nothing', type: 'NOOP' }]);
  await seed(before.platform.database, [{ id: 'expired' }]);
  for (const [name, runCatchupScheduleInstances] of Object.entries({ plain: false, 'catch-up': true })) {
    const schedule = { name, cronExpression: '0 0 * * * *', runCatchupScheduleInstances };
    await before.post('/api/scheduler/schedules', { ...schedule, startWorkflowRequest: { name: 'quick' } });
  }
  const backup = store === 'sqlite' ? [join(scratchFolder(), 'backup.db')] : [];
  if (backup[0]) {
    await downbeat(['db', 'backup', backup[0], '--database', before.databaseUrl]);
    await before.delete('/api/scheduler/schedules/plain');
    expect((await restore(before.databaseUrl, ...backup)).stderr).toContain(
      'in use by another Downbeat process. Stop it before you restore.',
    );
  }
  await before.stop();
  const { code, json } = await restore(before.databaseUrl, ...backup);
  expect([code, existsSync(json.replaced ?? '')]).toEqual([0, store === 'sqlite']);

  clock.set(T0 + 3.5 * HOUR);
  const app = await testApp({ clock, settings });
  const history = async (name) =>
    (await app.get(`/api/scheduler/schedules/${name}/executions`))
      .map(
        ({ scheduledTime, state, reason }) => `${(scheduledTime - T0) / HOUR} ${state === 'EXECUTED' ? 'ran' : reason}`,
      )
      .sort();
  return { app, clock, history, run: commandLineOf(app.url) };
}

onEachStore('a restored database', (store) => {
  it('neither fires nor cleans until each is resumed, and then counts the slots since as missed', async () => {
    const { app, clock, history, run } = await restored(store);
    expect((await run('doctor')).stdout).toMatch(/Firing is paused.*The cleaner is paused/);
    expect((await run('cleanup', 'run')).stderr).toContain('The cleaner is paused');
    expect((await run.ok('cleanup', 'run', '--dry-run', '--json')).json.wouldDelete).toBe(1);

    expect((await run.ok('db', 'resume', 'firing')).stdout).toContain('2 schedules');
    clock.set(T0 + 4 * HOUR);
    for (const name of ['plain', 'catch-up']) {
      await eventually(clock, () => history(name)).toEqual([expect.stringMatching(/^\d missed/), '4 ran']);
    }
    expect((await run('cleanup', 'run')).code).not.toBe(0);
    await run.ok('db', 'resume', 'cleaner');
    expect((await run.ok('cleanup', 'run', '--json')).json.deleted).toBe(1);
    expect((await run('doctor')).stdout).not.toContain('paused');

    // The next pause is an ordinary one.
    await app.get('/api/scheduler/admin/pause');
    clock.set(T0 + 5.5 * HOUR);
    await app.get('/api/scheduler/admin/resume');
    await eventually(clock, () => history('catch-up')).toContain('5 ran');
  });
});

it('runs the slots since the backup when asked to', async () => {
  const { clock, history, run } = await restored('sqlite');
  await run.ok('db', 'resume', 'firing', '--run-missed');
  // Catching up is paced, so the clock must go on.
  await expect.poll(() => clock.advance(100) ?? history('catch-up')).toEqual(['1 ran', '2 ran', '3 ran']);
});

it.for([
  ['is not a database', 'some text'.repeat(200)],
  ['is empty', ''],
])('leaves the database as it is when the backup %s', async ([, content]) => {
  const app = await testApp();
  await app.stop();
  const [backup, before] = [join(scratchFolder(), 'backup.db'), readFileSync(app.databaseUrl)];
  writeFileSync(backup, content);
  expect(await restore(app.databaseUrl, backup)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Nothing was restored'),
  });
  expect(readFileSync(app.databaseUrl).equals(before)).toBe(true);
});
