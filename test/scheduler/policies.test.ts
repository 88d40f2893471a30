import { expect, test } from 'vitest';
import { onEachStore } from '../support/stores.js';
import { at, range, T0, testWorld } from './world.js';

const EVERY_TEN = '*/10 * * * * *';
const DAY = 86_400;
const secondsOf = (iso) => (Date.parse(iso) - T0) / 1000;

onEachStore('policies', (store) => {
  test('the catch-up window turns later slots into missed ones, in either mode', async () => {
    const world = await testWorld(store);
    await world.save('on', EVERY_TEN, { runCatchupScheduleInstances: true, policy: { catchUpWindow: '25s' } });
    await world.save('off', EVERY_TEN, { policy: { catchUpWindow: 'PT3S' } });
    await world.jumpTo(64);
    await world.runTo(65);
    expect([world.started('on'), await world.skipped('on')]).toEqual([[40, 50, 60], [['missed', 10, 30, 3]]]);
    expect([world.started('off'), await world.skipped('off')]).toEqual([[], [['missed', 10, 60, 6]]]);
  });

  test.for([undefined, 'buffer-all'])('maxRuns stops a schedule until it is raised (overlap %s)', async (overlap) => {
    const world = await testWorld(store);
    const save = (maxRuns) =>
      world.save('a', EVERY_TEN, { runCatchupScheduleInstances: true, policy: { maxRuns, overlap } });
    await save(3);
    expect(await world.node.forecast.nextExecutionTimes('a', 9)).toEqual([10, 20, 30].map(at));
    await world.jumpTo(70);
    await world.runTo(80);
    expect(world.started('a')).toEqual([10, 20, 30]);
    expect((await save(3)).nextRunTime).toBeUndefined();
    await save(4);
    await world.runTo(110);
    expect(world.started('a')).toEqual([10, 20, 30, 90]);
  });

  test('a pause with an end resumes by itself, and the slot at that end runs', async () => {
    const world = await testWorld(store);
    await world.save('a', EVERY_TEN);
    await world.node.schedules.pauseSchedule('a', { reason: 'deploy', until: at(30) });
    expect(await world.node.forecast.nextExecutionTimes('a', 2)).toEqual([30, 40].map(at));
    await world.runTo(30);
    expect([world.started('a'), await world.skipped('a')]).toEqual([[30], [['paused', 10, 20, 2]]]);
    expect(await world.node.schedules.getSchedule('a')).toMatchObject({ paused: false, nextRunTime: at(40) });
  });

  test('failed starts, failures and timeouts in a row pause the schedule, and a success resets the count', async () => {
    const world = await testWorld(store);
    const pauses = world.heard('schedulePausedItself');
    const ends = ['FAILED', 'COMPLETED', 'refused', 'TIMED_OUT', 'FAILED', 'FAILED', 'COMPLETED'];
    world.engine.answer = ({ request }) => {
      request.input.ends = ends.shift();
      return request.input.ends === 'refused' ? { kind: 'refused', reason: 'no' } : undefined;
    };
    await world.save('a', EVERY_TEN, { policy: { pauseAfterFailures: 3 } });
    await world.runTo(75);
    expect(world.started('a')).toEqual([10, 20, 40, 50]);
    expect(await world.node.schedules.getSchedule('a')).toMatchObject({
      paused: true,
      pausedReason: expect.stringContaining('3 failures'),
    });
    expect(pauses).toHaveLength(1);
    await world.node.schedules.resumeSchedule('a');
    await world.runTo(90);
    expect(world.started('a').slice(4)).toEqual([80, 90]);
  });

  test('with daylightSaving once, a doubled time runs once while a quarter-hourly cron keeps its rhythm', async () => {
    const world = await testWorld(store, { start: '2023-10-28T23:50:00Z' });
    const berlin = (daylightSaving) => ({
      zoneId: 'Europe/Berlin',
      runCatchupScheduleInstances: true,
      policy: { daylightSaving },
    });
    await world.save('once', '0 0 2 * * *', berlin('once'));
    await world.save('wall', '0 0 2 * * *', berlin('wall-clock'));
    await world.save('quarters', '0 */15 * * * *', berlin('once'));
    const first = secondsOf('2023-10-29T00:00:00Z');
    await world.jumpTo(first + 7200);
    await world.runTo(first + 7201);
    expect([world.started('once'), world.started('wall')]).toEqual([[first], [first, first + 3600]]);
    expect(world.started('quarters')).toEqual(range(first, first + 7200, 900));
  });

  test("a calendar's dates, in the schedule's zone, are skipped and left out of the next times", async () => {
    const world = await testWorld(store);
    const { calendars, forecast } = world.node;
    await calendars.save('off', { dates: ['2027-01-05'], ranges: [{ from: '2027-01-07', to: '2027-01-08' }] });
    // 20:00 UTC is the next morning in Tokyo.
    const saved = await world.save('a', '0 0 5 * * *', {
      zoneId: 'Asia/Tokyo',
      runCatchupScheduleInstances: true,
      policy: { excludeCalendars: ['off'] },
    });
    const day = (index) => index * DAY + 20 * 3600;
    expect([saved.nextRunTime, await forecast.nextExecutionTimes('a', 2)]).toEqual([
      at(day(1)),
      [day(1), day(4)].map(at),
    ]);
    await world.jumpTo(day(4));
    await world.runTo(day(4) + 1);
    expect(world.started('a')).toEqual([day(1), day(4)]);
    expect(await world.skipped('a')).toEqual([
      ['calendar', day(0), day(0), 1],
      ['calendar', day(2), day(3), 2],
    ]);
    await expect(calendars.delete('off')).rejects.toThrow("it is used by 'a'");
  });

  test('excluded days inside an outage are not reported as missed', async () => {
    const world = await testWorld(store);
    await world.node.calendars.save('off', { dates: ['2027-01-05'], ranges: [] });
    await world.save('a', '0 0 0 * * *', { policy: { excludeCalendars: ['off'] } });
    await world.jumpTo(3 * DAY);
    expect(await world.skipped('a')).toEqual([
      ['calendar', DAY, DAY, 1],
      ['missed', 2 * DAY, 2 * DAY, 1],
    ]);
  });
});

onEachStore('dependencies', (store) => {
  const after = (schedule, timeout = '1m') => ({ policy: { dependsOn: [{ schedule, timeout }] } });

  test("a slot waits until the other schedule's latest slot has completed, claimed yet or not", async () => {
    const world = await testWorld(store);
    await world.save('extract', EVERY_TEN, { input: { takes: 1000 }, policy: { jitterMaxMs: 4000 } });
    await world.save('load', EVERY_TEN, after('extract'));
    await world.runTo(10);
    expect(await world.node.timeline.executions('load', 5)).toMatchObject([{ state: 'WAITING', reason: 'dependency' }]);
    await world.runTo(26);
    expect(world.started('load')).toEqual([10, 20]);
    for (const [index, run] of world.engine.of('load').entries()) {
      expect(run.startedAt).toBeGreaterThanOrEqual(world.engine.of('extract')[index].endsAt);
    }
  });

  test.for([
    ['fails', { input: { ends: 'FAILED' } }, '(FAILED)'],
    ['takes too long', { input: { takes: 60_000 } }, 'did not complete in time'],
    ['is paused', { paused: true }, 'did not run its slot'],
    ['has not begun', { scheduleStartTime: at(500) }, 'has no earlier slot'],
  ])('a slot is skipped when the other schedule %s', async ([, fields, detail]) => {
    const world = await testWorld(store);
    await world.save('extract', EVERY_TEN, fields);
    await world.save('load', EVERY_TEN, after('extract', '3s'));
    await world.runTo(14);
    expect(await world.node.timeline.executions('load', 5)).toMatchObject([
      { state: 'SKIPPED', reason: 'dependency', detail: expect.stringContaining(detail) },
    ]);
  });

  test('a completed run is remembered after its record is pruned and its workflow deleted', async () => {
    const world = await testWorld(store, { settings: { 'conductor.scheduler.archival-max-age': '5s' } });
    await world.save('extract', '1 0 0 * * *');
    await world.runTo(2);
    await world.save('load', '30 0 0 * * *', after('extract'));
    await world.runTo(20);
    world.engine.runs.clear();
    expect(await world.records('extract')).toEqual([]);
    await world.runTo(30);
    expect(world.started('load')).toEqual([30]);
  });

  test('a backfill of both keeps the order of each pair', async () => {
    const world = await testWorld(store);
    await world.save('extract', '0 0 0 * * *', { input: { takes: 1000 } });
    await world.save('load', '0 0 1 * * *', after('extract'));
    for (const name of ['extract', 'load']) await world.node.backfills.start(name, { from: at(-3 * DAY), to: at(-1) });
    await world.runTo(0.9);
    expect(world.started('load')).toEqual([]);
    await world.runTo(2);
    expect(world.started('load')).toHaveLength(3);
  });

  test('unknown names, cycles and the deletion of a dependency are refused', async () => {
    const world = await testWorld(store);
    const { schedules } = world.node;
    await expect(world.save('a', EVERY_TEN, after('nobody'))).rejects.toThrow(
      "policy.dependsOn.0.schedule: there is no schedule 'nobody'",
    );
    await expect(world.save('a', EVERY_TEN, after('a'))).rejects.toThrow('cycle: a -> a');
    const of = (name, fields) => ({
      name,
      cronExpression: EVERY_TEN,
      startWorkflowRequest: { name: 'job' },
      ...fields,
    });
    const bulk = await schedules.saveAll([
      of('c', after('b')),
      of('b', after('a')),
      of('a'),
      of('y', after('x')),
      of('x', after('nobody')),
    ]);
    expect([bulk.bulkSuccessfulResults, Object.keys(bulk.bulkErrorResults).sort()]).toEqual([
      ['c', 'b', 'a'],
      ['x', 'y'],
    ]);
    await expect(world.save('a', EVERY_TEN, after('c'))).rejects.toThrow('cycle: a -> c -> b -> a');
    await expect(schedules.deleteSchedule('b')).rejects.toThrow("it is a dependency of 'c'");
    expect((await schedules.deleteAll(['a', 'b', 'c'])).bulkErrorResults).toEqual({});
  });

  test('two nodes cannot make a cycle by saving at once', async () => {
    const world = await testWorld(store, { nodes: 2 });
    for (const name of ['a', 'b']) await world.save(name, EVERY_TEN);
    const saves = [
      ['a', 'b'],
      ['b', 'a'],
    ].map(([name, other], index) =>
      world.nodes[index].schedules.createOrUpdateSchedule({
        name,
        cronExpression: EVERY_TEN,
        startWorkflowRequest: { name: 'job' },
        ...after(other),
      }),
    );
    expect((await Promise.allSettled(saves)).map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  });
});

onEachStore('backfill', (store) => {
  test('it is counted by a dry run, paced, durable, and runs slots that ran before, even when paused', async () => {
    const world = await testWorld(store);
    await world.save('a', '* * * * * *');
    await world.runTo(2);
    await world.node.schedules.pauseSchedule('a');
    const span = { from: at(-297), to: at(2) };
    expect(await world.node.backfills.start('a', { ...span, dryRun: true })).toMatchObject({
      slots: 300,
      id: undefined,
    });
    const { id } = await world.node.backfills.start('a', span);
    await world.runTo(3);
    expect(await world.node.backfills.get('a', id)).toMatchObject({ state: 'RUNNING', started: 110, remaining: 190 });
    world.node.kill();
    await world.addNode();
    await world.save('a', '0 0 0 1 1 *');
    await world.runTo(6);
    expect(world.started('a')).toEqual([1, 2, ...range(-297, 2)]);
    expect(await world.node.backfills.list('a')).toMatchObject([{ id, state: 'COMPLETED', started: 300 }]);
  });

  test('it respects calendars and bounds', async () => {
    const world = await testWorld(store);
    await world.node.calendars.save('off', { dates: ['2027-01-01'], ranges: [] });
    await world.save('a', '0 0 0,12 * * *', {
      scheduleStartTime: at(-3.5 * DAY),
      policy: { excludeCalendars: ['off'] },
    });
    expect((await world.node.backfills.start('a', { from: at(-9 * DAY), to: at(-2 * DAY) })).slots).toBe(2);
    await world.runTo(1);
    expect([world.started('a'), await world.skipped('a')]).toEqual([
      [-3.5 * DAY, -2 * DAY],
      [['calendar', -3 * DAY, -2.5 * DAY, 2]],
    ]);
  });

  test('behind a buffer it waits rather than overflowing, lets punctual slots go first, and can be cancelled', async () => {
    const world = await testWorld(store);
    await world.save('a', EVERY_TEN, { input: { takes: 11_000 }, policy: { overlap: 'buffer-all' } });
    const { id } = await world.node.backfills.start('a', { from: at(-20_000), to: at(-1) });
    await world.runTo(12);
    expect([world.started('a'), await world.skipped('a')]).toEqual([[-20_000, 10], []]);
    expect(await world.node.backfills.cancel('a', id)).toMatchObject({ state: 'CANCELLED', started: 1 });
    expect(await world.states('a')).toEqual(['EXECUTED', 'EXECUTED']);
  });

  test('a range past the limit, or with a slot still to come, is refused', async () => {
    const world = await testWorld(store);
    await world.save('a', '* * * * * *');
    await expect(world.node.backfills.start('a', { from: at(-2 * DAY), to: at(0) })).rejects.toThrow(
      'more than 100000 slots',
    );
    await expect(world.node.backfills.start('a', { from: at(0), to: at(DAY) })).rejects.toThrow('has not come yet');
  });
});
