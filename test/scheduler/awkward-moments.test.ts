/** Edits that meet a slot on its way, and sizes at the edge of what is allowed. */

import { expect, test } from 'vitest';
import { jitterOffset } from '../../src/scheduler/plan/jitter.js';
import { onEachStore } from '../support/stores.js';
import { at, range, testWorld } from './world.js';

const JITTERED = { policy: { jitterMaxMs: 9000 } };
const LATE = range(0, 99)
  .map((index) => `s${index}`)
  .find((name) => jitterOffset(name, 9000) > 6000);

onEachStore('a slot that waits for its jitter', (store) => {
  test.for([
    ['pauseSchedule', 'paused'],
    ['deleteSchedule', 'missed'],
  ])('is not started by %s, and is recorded as %s', async ([edit, reason]) => {
    const world = await testWorld(store);
    await world.save(LATE, '10 0 0 * * *', JITTERED);
    await world.runTo(11);
    await world.node.schedules[edit](LATE);
    await world.runTo(20);
    expect([world.started(LATE), await world.skipped(LATE)]).toEqual([[], [[reason, 10, 10, 1]]]);
  });

  test('runs when it is due if the pause is over by then', async () => {
    const world = await testWorld(store);
    await world.save(LATE, '10 0 0 * * *', JITTERED);
    await world.runTo(11);
    await world.node.schedules.pauseSchedule(LATE);
    await world.runTo(12);
    await world.node.schedules.resumeSchedule(LATE);
    await world.runTo(20);
    expect(world.engine.of(LATE).map(({ startedAt }) => startedAt)).toEqual([at(10) + jitterOffset(LATE, 9000)]);
  });

  test('starts at once when the cron changes', async () => {
    const world = await testWorld(store);
    await world.save(LATE, '10 0 0 * * *', JITTERED);
    await world.runTo(11);
    await world.save(LATE, '50 0 0 * * *');
    expect(world.started(LATE)).toEqual([10]);
  });

  test('is not started by a change of cron during a pause', async () => {
    const world = await testWorld(store);
    await world.save(LATE, '10 0 0 * * *', JITTERED);
    await world.runTo(11);
    await world.node.schedules.pauseSchedule(LATE);
    await world.save(LATE, '50 0 0 * * *');
    expect([world.started(LATE), await world.skipped(LATE)]).toEqual([[], [['paused', 10, 10, 1]]]);
  });
});

onEachStore('a backlog at the gate', (store) => {
  test('is held by a pause even when its runs end at once', async () => {
    const world = await testWorld(store);
    await world.save('a', '* * * * * *', { runCatchupScheduleInstances: true, policy: { overlap: 'buffer-all' } });
    await world.jumpTo(4);
    const before = world.started('a');
    await world.node.schedules.pauseSchedule('a');
    await world.runTo(9);
    expect([before.length < 4, world.started('a')]).toEqual([true, before]);
  });

  test('leaves no more records than the threshold', async () => {
    const world = await testWorld(store);
    await world.save('up', '0 0 0 * * *');
    await world.save('down', '0 0 0 * * *', { policy: { dependsOn: [{ schedule: 'up' }] } });
    await world.runTo(0.6);
    await world.node.backfills.start('up', { from: at(-30 * 86_400), to: at(-1) });
    await world.runTo(4);
    expect([world.started('up').length, (await world.records('up')).length <= 10]).toEqual([30, true]);
  });
});

onEachStore('large calendars', (store) => {
  test('the next time is found behind a range of decades, among ranges that overlap', async () => {
    const world = await testWorld(store);
    const ranges = [
      { from: '2060-01-03', to: '2060-01-03' },
      { from: '2027-01-01', to: '2059-12-31' },
      { from: '2030-01-01', to: '2030-01-05' },
    ];
    await world.node.calendars.save('off', { dates: ['2060-01-02'], ranges });
    await world.save('a', '0 0 0 * * *', { zoneId: 'Europe/Berlin', policy: { excludeCalendars: ['off'] } });
    expect(await world.node.forecast.nextExecutionTimes('a', 2)).toEqual(
      ['2060-01-01T00:00+01:00', '2060-01-04T00:00+01:00'].map(Date.parse),
    );
  });
});
