import { expect, test } from 'vitest';
import { onEachStore } from '../support/stores.js';
import { at, range, testWorld } from './world.js';

const EVERY_SECOND = '* * * * * *';
const EVERY_TEN = '*/10 * * * * *';
const DAY = 86_400;
const catchUp = { runCatchupScheduleInstances: true };

onEachStore('which slots run', (store) => {
  test('a slot starts at its time, with the injected inputs, and the stored request stays as it was', async () => {
    const world = await testWorld(store);
    const request = { name: 'job', input: { own: 1, scheduledTime: 'mine' }, idempotencyKey: 'key' };
    await world.save('a', EVERY_TEN, { zoneId: 'Asia/Tokyo', startWorkflowRequest: request });
    await world.runTo(9.999);
    expect(world.started('a')).toEqual([]);
    await world.runTo(10);
    const [{ id, request: sent }] = world.engine.of('a');
    expect(sent.idempotencyKey).toBe(`key:${id}`);
    expect(sent.input).toEqual({
      own: 1,
      scheduledTime: at(10),
      executionTime: at(10),
      _startedByScheduler: 'a',
      _scheduledTime: at(10),
      _executedTime: at(10),
      _executionId: id,
      _schedulerCron: '*/10 * * * * * Asia/Tokyo',
    });
    expect(await world.node.schedules.getSchedule('a')).toMatchObject({
      startWorkflowRequest: request,
      nextRunTime: at(20),
    });
  });

  test('a FAIL_ON_RUNNING key is the same for every slot', async () => {
    const world = await testWorld(store);
    const startWorkflowRequest = { name: 'job', idempotencyKey: 'key', idempotencyStrategy: 'FAIL_ON_RUNNING' };
    await world.save('a', EVERY_SECOND, { startWorkflowRequest });
    await world.runTo(2);
    expect(world.engine.of('a').map(({ request }) => request.idempotencyKey)).toEqual(['key', 'key']);
  });

  test('fifty every-second schedules all run with catch-up off', async () => {
    const world = await testWorld(store);
    for (const index of range(1, 50)) await world.save(`s${index}`, EVERY_SECOND);
    await world.runTo(5);
    for (const index of range(1, 50)) expect(world.started(`s${index}`)).toEqual(range(1, 5));
  });

  test('a poll that is up to five seconds late loses nothing', async () => {
    const world = await testWorld(store);
    await world.save('ten', EVERY_TEN);
    await world.save('one', EVERY_SECOND);
    await world.runTo(7);
    await world.jumpTo(13);
    await world.runTo(60);
    expect(world.started('ten')).toEqual(range(10, 60, 10));
    expect(world.started('one')).toEqual(range(1, 60));
  });

  test('after an outage with catch-up off only the latest slot runs, and the rest are recorded as missed', async () => {
    const world = await testWorld(store);
    const skips = world.heard('slotsSkipped');
    await world.save('a', EVERY_TEN);
    await world.jumpTo(65);
    expect(world.started('a')).toEqual([60]);
    expect(await world.skipped('a')).toEqual([['missed', 10, 50, 5]]);
    expect(skips).toMatchObject([{ scheduleName: 'a', reason: 'missed', count: 5 }]);
  });

  test('forty days down, past the end bound, runs only the last slot inside the bounds', async () => {
    const world = await testWorld(store);
    await world.save('daily', '0 0 0 * * *', { scheduleEndTime: at(3 * DAY) });
    await world.save('dense', EVERY_SECOND);
    await world.jumpTo(40 * DAY);
    expect(world.started('daily')).toEqual([3 * DAY]);
    expect(await world.skipped('daily')).toEqual([['missed', DAY, 2 * DAY, 2]]);
    expect((await world.node.schedules.getSchedule('daily')).nextRunTime).toBeUndefined();
    expect(await world.skipped('dense')).toEqual([['missed', 1, 40 * DAY - 1, undefined]]);
  });

  test('catch-up keeps to the bounds, both of which are included', async () => {
    const world = await testWorld(store);
    await world.save('a', EVERY_TEN, { ...catchUp, scheduleStartTime: at(30), scheduleEndTime: at(50) });
    await world.jumpTo(80);
    await world.runTo(82);
    expect(world.started('a')).toEqual([30, 40, 50]);
  });

  test('a thousand missed slots run in order at the catch-up rate, through a save and pruning', async () => {
    const world = await testWorld(store);
    await world.save('a', EVERY_SECOND, catchUp);
    await world.save('punctual', '1,2,3 * * * * *', { scheduleStartTime: at(1000) });
    await world.jumpTo(1020);
    await world.runTo(1023);
    expect(world.started('a').length).toBeGreaterThan(290);
    expect(world.started('a').length).toBeLessThan(312);
    expect(world.engine.of('punctual').map(({ startedAt }) => startedAt)).toEqual([at(1021), at(1022), at(1023)]);
    await world.save('a', EVERY_SECOND, catchUp);
    await world.runTo(1035);
    expect(world.started('a')).toEqual(range(1, 1035));
    expect(world.engine.of('a').at(-1).startedAt).toBe(at(1035));
    expect((await world.records('a')).length).toBeLessThanOrEqual(11);
  });

  test.for([false, true])('a slot inside a pause is recorded as paused and never runs (catch-up %s)', async (on) => {
    const world = await testWorld(store);
    await world.save('a', '0 0 9 * * FRI', { runCatchupScheduleInstances: on });
    await world.node.schedules.pauseSchedule('a', { reason: 'freeze' });
    await world.jumpTo(7 * DAY);
    const friday = 4 * DAY + 9 * 3600;
    expect(await world.skipped('a')).toEqual([['paused', friday, friday, 1]]);
    await world.node.schedules.resumeSchedule('a');
    await world.runTo(7 * DAY + 2);
    expect(world.started('a')).toEqual([]);
    expect(await world.skipped('a')).toEqual([['paused', friday, friday, 1]]);
    expect((await world.node.schedules.getSchedule('a')).nextRunTime).toBe(at(friday + 7 * DAY));
  });

  test('a redeploy and a second pause keep the pause and its reason', async () => {
    const world = await testWorld(store);
    const { schedules } = world.node;
    await world.save('a', EVERY_SECOND);
    await schedules.pauseSchedule('a', { reason: 'incident' });
    await schedules.pauseSchedule('a', { until: at(100) });
    await schedules.pauseSchedule('a');
    expect(await world.save('a', EVERY_SECOND)).toMatchObject({
      paused: true,
      pausedReason: 'incident',
      pausedUntil: at(100),
    });
    const resumed = await world.save('a', EVERY_SECOND, { paused: false });
    expect([resumed.paused, resumed.pausedReason, resumed.pausedUntil]).toEqual([false, undefined, undefined]);
  });

  test.for([
    ['a pause', (world) => world.node.schedules.pauseSchedule('a')],
    ['a change of cron', (world) => world.save('a', '0 0 0 1 1 *')],
    ['a delete', (world) => world.node.schedules.deleteSchedule('a')],
  ])('%s does not lose a slot that has just come due, and no later one runs', async ([, edit]) => {
    const world = await testWorld(store);
    await world.save('a', EVERY_TEN);
    await world.node.stop();
    await world.jumpTo(10.05);
    expect(world.started('a')).toEqual([]);
    await edit(world);
    expect(world.started('a')).toEqual([10]);
    await world.node.start();
    await world.runTo(30);
    expect(world.started('a')).toEqual([10]);
  });

  test('a change of cron records an old backlog as missed and runs nothing in the past', async () => {
    const world = await testWorld(store);
    await world.save('a', EVERY_TEN, catchUp);
    world.engine.isDown = true;
    await world.runTo(47);
    await world.save('a', '*/5 * * * * *', catchUp);
    world.engine.isDown = false;
    await world.runTo(55);
    expect(world.started('a')).toEqual([50, 55]);
    expect(await world.skipped('a')).toEqual([['missed', 10, 40, 4]]);
  });

  test('new bounds keep the owed slots inside them, and make none in the past', async () => {
    const world = await testWorld(store);
    await world.save('a', EVERY_TEN, { ...catchUp, scheduleEndTime: at(40) });
    await world.save('b', EVERY_TEN, { ...catchUp, scheduleStartTime: at(100) });
    world.engine.isDown = true;
    await world.jumpTo(75);
    await world.save('a', EVERY_TEN, { ...catchUp, scheduleStartTime: at(30) });
    await world.save('b', EVERY_TEN, catchUp);
    world.engine.isDown = false;
    await world.runTo(90);
    expect(world.started('a')).toEqual([30, 40, 80, 90]);
    expect(await world.skipped('a')).toEqual([['missed', 10, 20, 2]]);
    expect(world.started('b')).toEqual([80, 90]);
  });

  test('a start bound in the past owes nothing', async () => {
    const world = await testWorld(store);
    expect(await world.save('a', EVERY_TEN, { ...catchUp, scheduleStartTime: at(-100) })).toMatchObject({
      nextRunTime: at(10),
    });
  });

  test('no slot runs twice when the clock steps back, whatever is edited', async () => {
    const world = await testWorld(store);
    await world.save('a', EVERY_TEN);
    await world.runTo(30);
    await world.jumpTo(5);
    await world.save('a', '*/5 * * * * *');
    await world.runTo(40);
    expect(world.started('a')).toEqual([10, 20, 30, 35, 40]);
  });

  test('a schedule that is created again gets new record ids', async () => {
    const world = await testWorld(store);
    await world.save('a', EVERY_TEN);
    await world.runTo(10);
    await world.node.schedules.deleteSchedule('a');
    await world.jumpTo(0);
    await world.save('a', EVERY_TEN);
    await world.runTo(10);
    expect(world.started('a')).toEqual([10, 10]);
  });

  test('jitter is stable, spreads schedules, stays below the gap and leaves scheduledTime alone', async () => {
    const world = await testWorld(store, { settings: { 'conductor.scheduler.jitter-max-ms': 60_000 } });
    for (const index of range(1, 8)) await world.save(`s${index}`, EVERY_TEN);
    await world.save('exact', EVERY_TEN, { policy: { jitterMaxMs: 0 } });
    await world.runTo(29.999);
    const delays = (name) => world.engine.of(name).map(({ startedAt, slot }) => startedAt - slot);
    for (const index of range(1, 8)) {
      expect(world.started(`s${index}`)).toEqual([10, 20]);
      expect(new Set(delays(`s${index}`)).size).toBe(1);
    }
    expect(new Set(range(1, 8).map((index) => delays(`s${index}`)[0])).size).toBe(8);
    expect(delays('exact')).toEqual([0, 0]);
  });

  test('slots of several crons that coincide are one slot', async () => {
    const world = await testWorld(store);
    const cronSchedules = [
      { cronExpression: '*/4 * * * * *' },
      { cronExpression: '*/6 * * * * *', zoneId: 'Europe/Paris' },
    ];
    await world.save('a', undefined, { cronSchedules });
    await world.runTo(12);
    expect(world.started('a')).toEqual([4, 6, 8, 12]);
    expect(world.engine.of('a')[1].request.input._schedulerCron).toBe('*/6 * * * * * Europe/Paris');
  });

  test('while all firing is paused nothing is claimed on any node, and afterwards it counts as an outage', async () => {
    const world = await testWorld(store);
    await world.save('a', EVERY_TEN);
    await world.node.admin.setFiringPaused(true);
    await world.addNode();
    await world.jumpTo(35);
    expect(world.started('a')).toEqual([]);
    expect(await world.node.admin.state()).toMatchObject({
      paused: true,
      oldestOverdueSlot: at(10),
      overdueMs: 25_000,
    });
    await world.node.admin.setFiringPaused(false);
    await world.runTo(36);
    expect(world.started('a')).toEqual([30]);
  });

  test('a node with firing disabled saves and reads, and leaves the firing to others', async () => {
    const world = await testWorld(store, { nodes: 0 });
    await world.addNode({ settings: { 'conductor.scheduler.enabled': false } });
    await world.save('a', EVERY_SECOND);
    await world.runTo(3);
    expect(world.started('a')).toEqual([]);
    await world.addNode({ settings: { 'conductor.scheduler.polling-thread-count': 3 } });
    await world.runTo(4);
    expect(world.started('a')).toEqual(range(1, 4));
  });

  test('a herd is claimed in batches that begin at poll-batch-size and grow', async () => {
    const world = await testWorld(store, { settings: { 'conductor.scheduler.poll-batch-size': 2 } });
    const herd = range(1, 200).map((index) => ({
      name: `s${index}`,
      cronExpression: EVERY_TEN,
      startWorkflowRequest: { name: 'job' },
    }));
    await world.node.schedules.saveAll(herd);
    const sizes = [];
    const start = world.engine.start.bind(world.engine);
    world.engine.start = (starts) => start(starts).finally(() => sizes.push(starts.length));
    await world.runTo(10);
    expect(sizes).toEqual([2, 30, 168]);
    await world.runTo(10.1);
    expect(await world.node.dao.getPendingExecutionRecordIds('default')).toEqual([]);
  });

  test('a herd of whole batches starts every slot once, with no wait for the clock', async () => {
    const world = await testWorld(store, { settings: { 'conductor.scheduler.poll-batch-size': 1000 } });
    const request = { cronExpression: EVERY_TEN, startWorkflowRequest: { name: 'job' } };
    for (const part of ['a', 'b'])
      await world.node.schedules.saveAll(range(1, 1000).map((index) => ({ name: `${part}${index}`, ...request })));
    const sizes = [];
    const start = world.engine.start.bind(world.engine);
    world.engine.start = (starts) => start(starts).finally(() => sizes.push(starts.length));
    await world.runTo(10);
    expect(sizes).toEqual([1000, 1000]);
  });

  test.each([30, 119, 121, 200])(
    'a slot %i s after its save is punctual, however seldom the node polls',
    async (slot) => {
      const world = await testWorld(store, { settings: { 'conductor.scheduler.polling-interval': '1h' } });
      await world.save('a', `${slot % 60} ${Math.floor(slot / 60)} 0 * * *`);
      await world.runTo(slot);
      expect(world.started('a')).toEqual([slot]);
    },
  );

  test('records are settled during a steady stream of slots, not only after it', async () => {
    const world = await testWorld(store, { settings: { 'conductor.scheduler.poll-batch-size': 1 } });
    const request = { cronExpression: EVERY_TEN, startWorkflowRequest: { name: 'job' }, policy: { jitterMaxMs: 1000 } };
    await world.node.schedules.saveAll(range(1, 150).map((index) => ({ name: `s${index}`, ...request })));
    // Each step finds several slots due, so each begins with a full batch.
    for (let step = 1; step <= 20; step++) {
      world.clock.set(at(10) + step * 40);
      await world.quiet();
    }
    const pending = await world.node.dao.getPendingExecutionRecordIds('default');
    expect(world.engine.runs.size).toBeGreaterThan(100);
    expect(pending.length).toBeLessThan(40);
  });

  test('the default zone comes from scheduler-time-zone', async () => {
    const world = await testWorld(store, { settings: { 'conductor.scheduler.scheduler-time-zone': 'Asia/Kolkata' } });
    expect(await world.save('a', '0 0 6 * * *')).toMatchObject({ zoneId: 'Asia/Kolkata', nextRunTime: at(1800) });
  });
});
