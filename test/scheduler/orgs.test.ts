import { AsyncLocalStorage } from 'node:async_hooks';
import { expect, onTestFinished, test } from 'vitest';
import { openScheduler, startDownbeat } from '../../src/index.js';
import { clientOf } from '../support/app.js';
import { eventually } from '../support/eventually.js';
import { ManualClock } from '../support/manual-clock.js';
import { emptyDatabase, onEachStore, testLog } from '../support/stores.js';
import { at, ScriptedEngine, T0 } from './world.js';

const nightly = (fields) => ({
  name: 'nightly',
  cronExpression: '1,2 0 0 * * *',
  startWorkflowRequest: { name: 'job' },
  ...fields,
});

onEachStore('two orgs with equal schedule names', (store) => {
  test('neither sees nor disturbs the other in the exported scheduler', async () => {
    const clock = new ManualClock(T0);
    const engine = new ScriptedEngine(clock);
    const tenant = new AsyncLocalStorage();
    const settings = { 'downbeat.database.url': await emptyDatabase(store) };
    const scheduler = await openScheduler({
      settings,
      starter: engine,
      org: { getOrgId: () => tenant.getStore() },
      clock,
      log: testLog,
    });
    onTestFinished(() => scheduler.stop());
    const { schedules, timeline, calendars, tags } = scheduler;

    await tenant.run('red', async () => {
      await calendars.save('off', { dates: ['2027-01-04'], ranges: [] });
      await schedules.createOrUpdateSchedule(nightly({ policy: { excludeCalendars: ['off'] } }));
      await tags.replace('nightly', [{ key: 'colour', value: 'red' }]);
    });
    await tenant.run('blue', async () => {
      await expect(
        schedules.createOrUpdateSchedule(nightly({ policy: { excludeCalendars: ['off'] } })),
      ).rejects.toThrow('no calendar');
      await calendars.save('off', { dates: [], ranges: [] });
      await schedules.createOrUpdateSchedule(nightly({ policy: { excludeCalendars: ['off'], overlap: 'skip' } }));
      expect([await tags.of('nightly'), await tags.inUse()]).toEqual([[], []]);
    });
    await tenant.run('green', () => schedules.createOrUpdateSchedule(nightly({ policy: { overlap: 'skip' } })));

    const states = (org) =>
      tenant.run(org, async () => (await timeline.executions('nightly', 9)).map(({ state }) => state));
    clock.set(at(1));
    await eventually(clock, () => Promise.all(['red', 'blue', 'green'].map(states))).toEqual([
      ['SKIPPED'],
      ['EXECUTED'],
      ['EXECUTED'],
    ]);
    await tenant.run('red', () => schedules.deleteSchedule('nightly'));
    await tenant.run('green', () => schedules.pauseSchedule('nightly'));
    clock.set(at(2));
    await eventually(clock, () =>
      engine
        .of('nightly')
        .map(({ orgId }) => orgId)
        .sort(),
    ).toEqual(['blue', 'blue', 'green']);
    expect((await tenant.run('green', () => timeline.searchExecutions({ start: 0, size: 9 }))).totalHits).toBe(1);
    expect(await scheduler.dao.getAllSchedules('blue')).toMatchObject([{ orgId: 'blue', paused: false }]);
  });

  test('an embedded server takes the org from each request, and never shows it', async () => {
    const settings = { 'downbeat.port': 0, 'downbeat.database.url': await emptyDatabase(store) };
    const server = await startDownbeat({ settings, log: testLog, orgOf: ({ headers }) => headers['x-tenant'] });
    onTestFinished(() => server.stop());
    const [red, blue] = ['red', 'blue'].map((name) => clientOf(server.url, { 'x-tenant': name }));
    const path = '/api/scheduler/schedules';
    await Promise.all([
      red.post(path, nightly({ description: 'first' })),
      blue.post(path, nightly({ description: 'second' })),
    ]);
    await red.put(`${path}/nightly/pause`);

    expect(await red.get(path)).toMatchObject([{ description: 'first', paused: true }]);
    expect(await blue.get(path)).toMatchObject([{ description: 'second', paused: false }]);
    expect((await clientOf(server.url).call('GET', path)).status).toBe(403);
    const replies = [
      await red.post(`${path}/nightly/run`),
      await red.get('/api/scheduler/overview'),
      await red.get('/api-docs'),
    ];
    expect(JSON.stringify(replies)).not.toMatch(/org_?id/i);
  });
});
