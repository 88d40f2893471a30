import fc from 'fast-check';
import { expect, it } from 'vitest';
import { dateInputsOf } from '../../src/scheduler/plan/date-inputs.js';
import { Calendars } from '../../src/scheduler/plan/excluded-days.js';
import { runsWhenMoved, startTimes } from '../../src/scheduler/plan/start-times.js';
import { Timetable } from '../../src/scheduler/plan/timetable.js';
import { take } from '../../src/scheduler/plan/upcoming.js';
import { parseInput } from '../../src/wire/fields.js';
import { policy } from '../../src/wire/schedule-policy.js';
import { onEachStore } from '../support/stores.js';
import { T0, testWorld } from './world.js';

const HOUR = 3600;
const DAY = 24 * HOUR;
/** Seconds from T0 to that hour of a day of January 2027. The 4th is a Monday. */
const jan = (day, hour = 9) => (day - 4) * DAY + hour * HOUR;
const dateOf = (day) => new Date(T0 + jan(day) * 1000).toISOString().slice(0, 10);
const CRONS = ['0 0 9 * * *', '0 0 9,17 * * SAT', '0 0 17 * * SUN,WED', '@every 7h', '0 0 9 */3 * *', '@every 2d'];

it('orders starts as moving every slot one by one would', () => {
  const holidays = fc.uniqueArray(fc.integer({ min: 1, max: 28 }), { maxLength: 18 });
  const check = (crons, days, onExcluded, hours) => {
    const cronSchedules = crons.map((cronExpression) => ({ cronExpression, zoneId: 'UTC' }));
    const timing = { zoneId: 'UTC', cronSchedules, policy: { excludeCalendars: ['off'], onExcluded } };
    const calendars = new Calendars();
    calendars.add('org', { name: 'off', dates: days.map(dateOf), ranges: [] });
    const [timetable, excluded] = [new Timetable(timing), calendars.of('org', timing)];

    const winners = new Map();
    const moved = [];
    for (let slot = timetable.next(T0 - 9 * DAY * 1000); slot < T0 + 200 * DAY * 1000; slot = timetable.next(slot)) {
      let time = slot;
      const isOff = () => days.map(dateOf).includes(new Date(time).toISOString().slice(0, 10));
      while (isOff()) time += (onExcluded === 'next' ? DAY : -DAY) * 1000;
      if (time !== slot) moved.push([slot, time]);
      if (!(Math.abs(winners.get(time) - time) < Math.abs(slot - time))) winners.set(time, slot);
    }
    const after = T0 + hours * HOUR * 1000;
    const expected = [...winners].filter(([time]) => time > after).sort(([a], [b]) => a - b);
    const found = [...take(startTimes(timetable, excluded, after), 25)];
    expect(found.map(({ time, slot }) => [time, slot])).toEqual(expected.slice(0, 25));
    for (const [slot, time] of moved) expect(runsWhenMoved(timetable, excluded, slot)).toBe(winners.get(time) === slot);
  };
  const crons = fc.uniqueArray(fc.constantFrom(...CRONS), { minLength: 1, maxLength: 2 });
  fc.assert(fc.property(crons, holidays, fc.constantFrom('next', 'previous'), fc.nat(400), check), {
    seed: 5,
    numRuns: 60,
  });
});

it('computes dates by our zone rules, through month ends and clock changes', () => {
  const inputs = {
    day: { from: 'slot', add: '-1d', format: 'yyyy-MM-dd' },
    month: { from: 'slot', add: '-1mo', startOf: 'month' },
    previous: { from: 'previous-slot', format: "EEE d MMM 'at' HH:mm ZZ" },
    since: { from: 'last-success', format: 'epoch-ms' },
  };
  const valuesAt = (zoneId, slot, lastSuccess?) => {
    const timing = {
      cronExpression: '0 30 0 * * *',
      zoneId,
      cronSchedules: [],
      policy: parseInput(policy, { inputs }),
    };
    return Object.values(dateInputsOf(timing, Date.parse(slot), lastSuccess));
  };
  expect(valuesAt('Europe/Berlin', '2027-03-29T00:30+02:00')).toEqual([
    '2027-03-28',
    '2027-02-01T00:00:00+01:00',
    'Sun 28 Mar at 00:30 +01:00',
    null,
  ]);
  expect(valuesAt('America/Vancouver', '2027-01-01T07:30Z', T0)).toEqual([
    '2026-12-31',
    '2026-12-01T00:00:00-07:00',
    'Thu 31 Dec at 00:30 -07:00',
    T0,
  ]);
});

it.each([
  [{ day: { from: 'slot', format: 'YYYY-MM-DD' } }, "'YYYY' is not a pattern letter"],
  [{ day: { from: 'slot', format: 'yyyy-mm-dd' } }, 'the month is MM'],
  [{ day: { from: 'slot', add: '-1M' } }, 'the units are'],
  [{ scheduledTime: { from: 'slot' } }, 'the scheduler sets itself'],
])('refuses the inputs %j', (inputs, message) => {
  expect(() => parseInput(policy, { inputs })).toThrow(message);
});

onEachStore('moved slots', (store) => {
  async function worldWith(days, schedules) {
    const world = await testWorld(store);
    world.exclude = async (...dates) => {
      await world.node.calendars.save('off', { weekdays: ['SAT', 'SUN'], dates: dates.map(dateOf), ranges: [] });
      await world.quiet();
    };
    world.visit = async (...times) => {
      for (const time of times) await world.jumpTo(time);
    };
    /** `[slot, start]` in seconds. */
    world.runs = (name) =>
      world.engine.of(name).map(({ slot, startedAt }) => [(slot - T0) / 1000, (startedAt - T0) / 1000]);
    world.nextRun = async (name) => ((await world.node.schedules.getSchedule(name)).nextRunTime - T0) / 1000;
    await world.exclude(...days);
    for (const [name, [cron, onExcluded, more]] of Object.entries(schedules)) {
      await world.save(name, cron, { policy: { excludeCalendars: ['off'], onExcluded, catchUpWindow: '1h', ...more } });
    }
    return world;
  }
  const everyMorning = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => jan(from + index));

  it('start on the nearest allowed day with their own slot, and those that collide are recorded', async () => {
    const inputs = { day: { from: 'slot', format: 'd' }, since: { from: 'last-success', format: 'd' } };
    const world = await worldWith([8], {
      early: ['0 0 9 10 * *', 'previous', { inputs }],
      late: ['0 0 9 * * FRI,SAT', 'next'],
      after: ['0 0 9 9 * *', 'next', { dependsOn: [{ schedule: 'late' }] }],
      once: ['@at 2027-01-09T09:00', 'next'],
      daily: ['0 9 * * *', 'next', { inputs }],
    });
    expect([await world.nextRun('early'), await world.nextRun('late')]).toEqual([jan(7), jan(11)]);
    await world.visit(...everyMorning(4, 10));
    expect([await world.nextRun('once'), await world.nextRun('early')]).toEqual([jan(11), jan(41)]);
    await world.visit(jan(11));
    await world.runTo(jan(11) + 5);

    expect(world.runs('early')).toEqual([[jan(10), jan(7)]]);
    expect(world.engine.of('early')[0].request.input).toMatchObject({ day: '10', since: null });
    expect(await world.skipped('early')).toEqual([]);
    expect([world.runs('late'), world.runs('once')]).toEqual([[[jan(9), jan(11)]], [[jan(9), jan(11)]]]);
    expect(await world.skipped('late')).toEqual([['calendar', jan(8), jan(8), 1]]);
    expect(world.started('after')).toEqual([jan(9)]);
    expect(world.started('daily')).toEqual([...everyMorning(4, 7), jan(11)]);
    expect(await world.skipped('daily')).toEqual([['calendar', jan(8), jan(10), 3]]);
    expect(world.engine.of('daily').at(-1).request.input).toMatchObject({ day: '11', since: '7' });
    expect(await world.nextRun('once')).toBeNaN();
  });

  it('are neither repeated nor lost when the calendar changes', async () => {
    const world = await worldWith([7], { early: ['0 0 9 7,14 * *', 'previous'], late: ['0 0 9 7 * *', 'next'] });
    await world.visit(jan(6), jan(7));
    await world.exclude(7, 8, 14);
    await world.visit(jan(8), jan(11), jan(13));
    await world.exclude();
    await world.visit(jan(14), jan(15));
    expect(world.runs('early')).toEqual([
      [jan(7), jan(6)],
      [jan(14), jan(13)],
    ]);
    expect(world.runs('late')).toEqual([[jan(7), jan(11)]]);
    expect([await world.skipped('early'), await world.skipped('late')]).toEqual([[], []]);
  });

  it('are judged by their moved time after an outage or a pause', async () => {
    const weekly = ['0 0 9 * * SAT', 'next'];
    const world = await worldWith([], { down: weekly, rested: weekly, paused: weekly, early: [weekly[0], 'previous'] });
    await world.node.schedules.pauseSchedule('rested', { until: T0 + jan(10) * 1000 });
    await world.node.schedules.pauseSchedule('paused', { until: T0 + jan(11, 10) * 1000 });
    await world.visit(jan(10, 12), jan(11), jan(11, 10), jan(25) + 600);
    expect(world.started('down')).toEqual([jan(9), jan(23)]);
    expect(await world.skipped('down')).toEqual([['missed', jan(16), jan(16), 1]]);
    expect(world.started('rested')).toEqual([jan(9), jan(23)]);
    expect((await world.skipped('paused'))[0]).toEqual(['paused', jan(9), jan(9), 1]);
    expect(world.started('early')).toEqual([]);
    expect((await world.skipped('early')).reduce((sum, [, , , count]) => sum + count, 0)).toBe(3);
  });
});
