/** Random calendar edits, pauses, outages and clock jumps, applied to the pure plans with no database. */

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { DAY, HOUR } from '../../src/common/clock.js';
import { needsClockCorrection, planClockCorrection } from '../../src/scheduler/plan/clock-correction.js';
import { planDueSlots } from '../../src/scheduler/plan/due-slots.js';
import { planCreate, planPause, planRest } from '../../src/scheduler/plan/edits.js';
import { Calendars } from '../../src/scheduler/plan/excluded-days.js';
import { Timetable } from '../../src/scheduler/plan/timetable.js';

/** The clocks of Berlin go forward on the 28th. */
const START = Date.parse('2027-03-15T00:00:30Z');
const CRONS = ['0 0 9 * * *', '0 30 2,17 * * SAT', '0 0 17 * * SUN,WED', '@every 31h', '0 0 9 L * *'];

class Simulation {
  now = START;
  started = [];
  rows = new Map();
  calendars = new Calendars();

  constructor(crons, onExcluded, runCatchupScheduleInstances) {
    const zoneId = 'Europe/Berlin';
    const cronSchedules = crons.map((cronExpression) => ({ cronExpression, zoneId }));
    const policy = { excludeCalendars: ['off'], onExcluded };
    const fields = { zoneId, cronSchedules, policy, runCatchupScheduleInstances, createTime: START, paused: false };
    this.schedule = { orgId: 'org', name: 'job', startWorkflowRequest: { name: 'job' }, ...fields };
    this.calendars.add('org', { name: 'off', weekdays: ['SAT', 'SUN'], dates: [], ranges: [] });
    this.apply(planCreate(this.schedule, this.context, { incarnation: 'a', pause: undefined }));
  }

  get context() {
    const rules = { jitterMaxMs: 0, outageThreshold: 5000, catchUpRate: 100 };
    return { now: this.now, rules, calendars: this.calendars, firingPaused: false, batchSize: 1 };
  }

  apply({ after, claims, history, removedRows }) {
    this.entry = { ...after, bytes: 1 };
    this.started.push(...claims.map(({ scheduledTime }) => scheduledTime));
    for (const id of removedRows) this.rows.delete(id);
    for (const { row } of history) this.rows.set(row.executionId, row);
  }

  run(span) {
    const until = this.now + span;
    for (let steps = 0; ; steps++) {
      const { kind, dueTime = Infinity } = this.entry.phase;
      if (kind !== 'behind' && dueTime > until) break;
      if (steps > 5000) throw new Error('The schedule is due again and again');
      if (kind !== 'behind') this.now = Math.max(this.now, dueTime);
      this.apply(planDueSlots(this.entry, this.context, 'unknown'));
    }
    this.now = until;
  }

  outage(span) {
    this.now += span;
  }

  pause(span) {
    this.apply(planPause(this.entry, this.context, {}, ''));
    this.now += span;
    this.apply(planPause(this.entry, this.context, undefined, ''));
  }

  edit(_, days) {
    const dates = days.map((day) => new Date(this.now + day * DAY).toISOString().slice(0, 10));
    this.calendars.add('org', { name: 'off', weekdays: days.length % 3 ? ['SAT', 'SUN'] : [], dates, ranges: [] });
    this.apply(planRest(this.entry, this.context));
  }

  setBack(span) {
    this.now = Math.max(START, this.now - span);
    const skips = [...this.rows.values()].filter(({ lastSlot }) => lastSlot > this.now);
    if (needsClockCorrection(this.entry, this.now)) this.apply(planClockCorrection(this.entry, this.context, skips));
  }
}

it.each([
  ['runs or records every slot exactly once', ['run', 'run', 'outage', 'pause', 'edit', 'edit']],
  ['runs no slot twice when the clock goes back too', ['run', 'outage', 'pause', 'edit', 'setBack']],
])('a schedule that moves its slots %s', (_, actions) => {
  const step = fc.tuple(
    fc.constantFrom(...actions),
    fc.integer({ min: 1, max: 200 }),
    fc.array(fc.integer({ min: -3, max: 6 }), { maxLength: 5 }),
  );
  const check = (crons, onExcluded, catchUp, steps) => {
    const simulation = new Simulation(crons, onExcluded, catchUp);
    for (const [action, hours, days] of steps) simulation[action](hours * HOUR, days);
    const { started, rows, schedule } = simulation;
    // With no day excluded at the end, no slot is left half moved.
    simulation.edit(0, []);
    simulation.run(12 * DAY);
    expect(new Set(started).size).toBe(started.length);
    if (actions.includes('setBack')) return;
    const skipped = [...rows.values()].reduce((sum, { slotCount }) => sum + slotCount, 0);
    expect(started.length + skipped).toBe(new Timetable(schedule).count({ from: START, to: simulation.now }, 10_000));
  };
  const crons = fc.uniqueArray(fc.constantFrom(...CRONS), { minLength: 1, maxLength: 2 });
  const property = fc.property(
    crons,
    fc.constantFrom('next', 'previous'),
    fc.boolean(),
    fc.array(step, { maxLength: 15, size: 'max' }),
    check,
  );
  fc.assert(property, { seed: 3, numRuns: 600 });
});
