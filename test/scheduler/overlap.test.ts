import { expect, test } from 'vitest';
import { onEachStore } from '../support/stores.js';
import { at, range, testWorld } from './world.js';

const EVERY_TWENTY = '*/20 * * * * *';
const job = (seconds, overlap) => ({ input: { takes: seconds * 1000 }, policy: { overlap } });

function expectNoOverlap(world, name) {
  const runs = world.engine.of(name);
  for (const [index, run] of runs.entries()) expect(run.startedAt).toBeGreaterThanOrEqual(runs[index - 1]?.endsAt ?? 0);
}

onEachStore('overlap', (store) => {
  test('runs overlap by default', async () => {
    const world = await testWorld(store);
    await world.save('a', EVERY_TWENTY, job(50));
    await world.runTo(60);
    expect(world.started('a')).toEqual([20, 40, 60]);
  });

  test('skip records each slot that meets a run, and consecutive ones share a record', async () => {
    const world = await testWorld(store);
    await world.save('a', EVERY_TWENTY, job(50, 'skip'));
    await world.runTo(140);
    expect(world.started('a')).toEqual([20, 80, 140]);
    expect(await world.skipped('a')).toEqual([
      ['overlap', 40, 60, 2],
      ['overlap', 100, 120, 2],
    ]);
  });

  test('buffer-one keeps the first slot that has to wait, and starts it when the run ends', async () => {
    const world = await testWorld(store);
    await world.save('a', EVERY_TWENTY, job(50, 'buffer-one'));
    await world.runTo(65);
    expect(await world.states('a')).toEqual(['EXECUTED', 'WAITING', 'SKIPPED']);
    await world.runTo(71);
    expect(world.started('a')).toEqual([20, 40]);
    expectNoOverlap(world, 'a');
  });

  test('buffer-all runs every slot in turn, across a restart', async () => {
    const world = await testWorld(store);
    await world.save('a', '1-4 0 0 * * *', job(5, 'buffer-all'));
    await world.runTo(5);
    world.node.kill();
    await world.addNode();
    await world.runTo(22);
    expect(world.started('a')).toEqual([1, 2, 3, 4]);
    expectNoOverlap(world, 'a');
  });

  test('what overflows the buffer of a thousand is recorded', async () => {
    const world = await testWorld(store, { settings: { 'conductor.scheduler.outage-threshold': '1h' } });
    await world.save('a', '* * * * * *', job(9999, 'buffer-all'));
    await world.runTo(1);
    await world.jumpTo(1010);
    expect(await world.skipped('a')).toEqual([['overlap', 1002, 1010, 9]]);
    expect((await world.states('a')).filter((state) => state === 'WAITING')).toHaveLength(1000);
  });

  test('terminate-previous ends the earlier run before the next starts', async () => {
    const world = await testWorld(store);
    await world.save('a', '*/5 * * * * *', job(50, 'terminate-previous'));
    await world.runTo(16);
    expect(world.engine.of('a').map((run) => world.engine.statusOf(run))).toEqual([
      'TERMINATED',
      'TERMINATED',
      'RUNNING',
    ]);
    expectNoOverlap(world, 'a');
  });

  test('resume, catch-up, run now and backfill all meet the same admission check', async () => {
    const world = await testWorld(store);
    const { schedules, manualRuns, backfills } = world.node;
    await world.save('a', EVERY_TWENTY, { ...job(500, 'skip'), runCatchupScheduleInstances: true });
    await world.runTo(20);
    await schedules.pauseSchedule('a');
    await schedules.resumeSchedule('a');
    await world.jumpTo(100);
    expect(await manualRuns.runNow('a')).toMatchObject({ state: 'SKIPPED', reason: 'overlap', origin: 'manual' });
    const { id } = await backfills.start('a', { from: at(-60), to: at(0) });
    await world.runTo(102);
    expect(world.started('a')).toEqual([20]);
    expect(await backfills.get('a', id)).toMatchObject({ state: 'COMPLETED', slots: 4, started: 0, skipped: 4 });
  });

  test('catch-up of runs that end at once skips none', async () => {
    const world = await testWorld(store);
    await world.save('a', '* * * * * *', { ...job(0, 'skip'), runCatchupScheduleInstances: true });
    await world.jumpTo(30);
    await world.runTo(31);
    expect(world.started('a')).toEqual(range(1, 31));
  });

  test('a POLLED record counts as running, and a deleted workflow as finished', async () => {
    const world = await testWorld(store);
    world.engine.answer = () => ({ kind: 'deferred', reason: 'busy', retryAt: at(3) });
    await world.save('a', '1 0 0 * * *', job(500, 'skip'));
    await world.runTo(2);
    expect((await world.node.manualRuns.runNow('a')).state).toBe('SKIPPED');
    world.engine.answer = () => undefined;
    await world.runTo(4);
    world.engine.runs.clear();
    expect(await world.node.manualRuns.runNow('a')).toMatchObject({ state: 'EXECUTED', workflowStatus: 'RUNNING' });
  });

  test('a run that began before the policy was set counts, and so does one whose record was pruned', async () => {
    const settings = { 'conductor.scheduler.archival-max-age': '10s' };
    const world = await testWorld(store, { settings });
    await world.save('a', EVERY_TWENTY, job(500));
    await world.runTo(20);
    await world.save('a', EVERY_TWENTY, job(500, 'skip'));
    await world.runTo(80);
    expect([world.started('a'), await world.records('a')]).toEqual([[20], []]);
  });

  test('a pause holds a waiting slot, and a delete drops it with a record', async () => {
    const world = await testWorld(store);
    const { schedules } = world.node;
    await world.save('a', '1-3 0 0 * * *', job(5, 'buffer-all'));
    await world.runTo(4);
    await schedules.pauseSchedule('a');
    await world.runTo(20);
    expect(world.started('a')).toEqual([1]);
    await schedules.resumeSchedule('a');
    await world.runTo(21);
    await schedules.deleteSchedule('a');
    await world.runTo(30);
    expect([world.started('a'), await world.skipped('a')]).toEqual([[1, 2], [['overlap', 3, 3, 1]]]);
  });

  test('clearing the policy lets the waiting slots go, while a save without one keeps it', async () => {
    const world = await testWorld(store);
    await world.save('a', '1-3 0 0 * * *', job(50, 'buffer-all'));
    await world.runTo(4);
    expect((await world.save('a', '1-3 0 0 * * *')).policy).toEqual({ overlap: 'buffer-all' });
    expect(world.started('a')).toEqual([1]);
    expect((await world.save('a', '1-3 0 0 * * *', { policy: {} })).policy).toBeUndefined();
    expect(world.started('a')).toEqual([1, 2, 3]);
  });

  test('manual runs at the same moment on three nodes start one workflow', async () => {
    const world = await testWorld(store, { nodes: 3 });
    await world.save('a', '0 0 0 1 1 *', job(50, 'skip'));
    await Promise.all([...world.nodes, ...world.nodes].map(({ manualRuns }) => manualRuns.runNow('a')));
    await world.runTo(1);
    expect((await world.states('a')).sort()).toEqual(['EXECUTED', ...Array(5).fill('SKIPPED')]);
  });
});
