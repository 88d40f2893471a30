/** The cut-over of docs/how-to/move-from-conductor.md, step by step. */

import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { untilQuietMoment } from '../../src/cli/resources/quiet-moment.js';
import { clientOf, testApp } from '../support/app.js';
import { commandLineOf, folderOf } from '../support/command-line.js';
import { conductorMissing, needingConductor, startConductor } from '../support/conductor.js';
import { ManualClock } from '../support/manual-clock.js';
import { postgresUrl, scratchFolder } from '../support/stores.js';

const SCHEDULES = '/api/scheduler/schedules';
const WORKFLOW = { name: 'tick', tasks: [{ name: 'n', taskReferenceName: 'n', type: 'NOOP' }] };

const schedule = (name, cronExpression, more) => ({
  name,
  cronExpression,
  startWorkflowRequest: { name: 'tick', version: 1, correlationId: name, input: { id: 9007199254740993n } },
  ...more,
});

async function cutOver(from, to, instant) {
  const [forNew, forOld] = ['new.yaml', 'old.yaml'].map((name) => join(scratchFolder(), name));
  const { stderr } = await from.ok('export', '--starting-at', instant, '-o', forNew);
  await from.ok('export', '--ending-before', instant, '-o', forOld);
  await to.ok('apply', forNew);
  await from.ok('apply', forOld);
  return stderr;
}

/** The slots for which an engine has a workflow, as distances from `origin` in `unit`s. */
async function slotsRun(server, name, origin, unit) {
  const runs = await server.get(`/api/workflow/tick/correlated/${name}?includeClosed=true`);
  return runs.map(({ input }) => (input._scheduledTime - origin) / unit).sort((a, b) => a - b);
}

describe.skipIf(!postgresUrl)('a move from SQLite to PostgreSQL', () => {
  it('runs every slot once, on one side or the other', async () => {
    const MINUTE = 60_000;
    const clock = new ManualClock('2027-01-04T11:56:30Z');
    const noon = Date.parse('2027-01-04T12:00:00Z');
    const [old, fresh] = [await testApp({ clock }), await testApp({ clock, store: 'postgres' })];
    await old.put('/api/metadata/workflow', [WORKFLOW]);
    const cases = {
      plain: [{}, [-3, -2, -1], [0, 1, 2]],
      catching: [{ runCatchupScheduleInstances: true }, [-3, -2, -1], [0, 1, 2]],
      ending: [{ scheduleEndTime: noon - MINUTE }, [-3, -2, -1], []],
      starting: [{ scheduleStartTime: noon + MINUTE }, [], [1, 2]],
      paused: [{ paused: true }, [], []],
    };
    for (const [name, [more]] of Object.entries(cases)) await old.post(SCHEDULES, schedule(name, '0 * * * * *', more));

    const now = () => clock.now();
    await cutOver(commandLineOf(old.url, { now }), commandLineOf(fresh.url, { now }), new Date(noon).toISOString());
    for (let minute = -3; minute <= 2; minute++) {
      clock.set(noon + minute * MINUTE);
      for (const [name, [, ...sides]] of Object.entries(cases)) {
        const both = () => Promise.all([old, fresh].map((server) => slotsRun(server, name, noon, MINUTE)));
        await expect
          .poll(both, { message: name })
          .toEqual(sides.map((slots) => slots.filter((slot) => slot <= minute)));
      }
    }
    expect((await old.get(SCHEDULES)).filter(({ nextRunTime }) => nextRunTime)).toEqual([]);
  });
});

describe.skipIf(conductorMissing)(needingConductor("a move from Conductor's scheduler"), () => {
  it('runs every slot once, although Conductor ignores the end of some schedules', async () => {
    const { origin, url } = await startConductor({ atEnd: onTestFinished });
    const [old, fresh] = [clientOf(origin), await testApp()];
    const [from, to] = [commandLineOf(url), commandLineOf(fresh.url)];

    const began = Date.now();
    const definitions = folderOf({ 'all.json': JSON.stringify([WORKFLOW, { name: 'spare', retryCount: 1 }]) });
    await from.ok('apply', definitions);
    expect((await from.ok('apply', definitions)).stdout).toBe('0 created, 0 updated, 2 unchanged.\n');
    const withPolicy = folderOf({
      'a.yaml': '{name: a, cronExpression: "@daily", startWorkflowRequest: {name: tick}, policy: {maxRuns: 1}}',
    });
    expect((await from('apply', withPolicy)).stderr).toContain('Conductor itself, which has no policies');

    // One slot on each side, in one minute, and further ahead the slower the machine has just proved to be.
    const earliest = Math.ceil((Date.now() + 8000 + 4 * (Date.now() - began)) / 1000) * 1000;
    const instant = earliest % 60_000 === 0 ? earliest + 1000 : earliest;
    const second = new Date(instant).getUTCSeconds();
    const cron = `${second - 1},${second} ${new Date(instant).getUTCMinutes()} * * * *`;
    const cases = {
      plain: {},
      catching: { runCatchupScheduleInstances: true },
      starting: { scheduleStartTime: instant },
      stopped: { scheduleEndTime: 0 },
      paused: { paused: true, pausedReason: 'incident' },
    };
    for (const [name, more] of Object.entries(cases)) await old.post(SCHEDULES, schedule(name, cron, more));
    expect(await cutOver(from, to, instant)).toContain('schedule stopped: its scheduleEndTime of 0');

    // Once Conductor has run this, it has had every chance to run the slot at the instant too.
    await old.post(SCHEDULES, schedule('witness', '* * * * * *', { scheduleStartTime: instant + 2000 }));
    const on = (server, name) => slotsRun(server, name, instant, 1000);
    await expect.poll(() => on(old, 'witness'), { timeout: 200_000, interval: 500 }).not.toEqual([]);

    const sides = {
      plain: [[-1], [0]],
      catching: [[-1], [0]],
      starting: [[], [0]],
      stopped: [[], []],
      paused: [[], []],
    };
    for (const [name, slots] of Object.entries(sides)) {
      await expect.poll(() => Promise.all([on(old, name), on(fresh, name)]), { message: name }).toEqual(slots);
    }
    expect((await from.ok('schedule', 'list')).stdout).toContain('paused: incident');
    expect(await fresh.get(`${SCHEDULES}/catching`)).toMatchObject({
      runCatchupScheduleInstances: true,
      startWorkflowRequest: { input: { id: 9007199254740993n } },
    });
  }, 400_000);
});

it.each([
  ['0 0 2 * * *', '12:00:00', 0],
  ['0 0 12 * * *', '11:59:59', 31.25],
  ['0 * * * * *', '12:00:10', 20.25],
  ['*/5 * * * * *', '12:00:00', 3.25],
  ['* * * * * *', '12:00:00', 0],
])('a save of %s on Conductor at %s waits %d s, to keep clear of its slots', (cronExpression, time, seconds) => {
  const held = { cronExpression, cronSchedules: [], paused: false };
  expect(untilQuietMoment(held, Date.parse(`2027-01-04T${time}Z`))).toBe(seconds * 1000);
});
