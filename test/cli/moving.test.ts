/** The cut-over of docs/moving.md, step by step. */

import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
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
    const STEP = 5000;
    const { origin, url } = await startConductor({ atEnd: onTestFinished });
    const [old, fresh] = [clientOf(origin), await testApp()];
    const [from, to] = [commandLineOf(url), commandLineOf(fresh.url)];

    const definitions = folderOf({ 'all.json': JSON.stringify([WORKFLOW, { name: 'spare', retryCount: 1 }]) });
    await from.ok('apply', definitions);
    expect((await from.ok('apply', definitions)).stdout).toBe('0 created, 0 updated, 2 unchanged.\n');
    const withPolicy = folderOf({
      'a.yaml': '{name: a, cronExpression: "@daily", startWorkflowRequest: {name: tick}, policy: {maxRuns: 1}}',
    });
    expect((await from('apply', withPolicy)).stderr).toContain('Conductor itself, which has no policies');

    const instant = Math.ceil(Date.now() / STEP + 3) * STEP;
    const cases = {
      plain: {},
      catching: { runCatchupScheduleInstances: true },
      starting: { scheduleStartTime: instant },
      stopped: { scheduleEndTime: 0 },
      paused: { paused: true, pausedReason: 'incident' },
    };
    for (const [name, more] of Object.entries(cases)) await old.post(SCHEDULES, schedule(name, '*/5 * * * * *', more));
    expect(await cutOver(from, to, instant)).toContain('schedule stopped: its scheduleEndTime of 0');

    const on = (server, name) => slotsRun(server, name, instant, STEP);
    for (const name of ['plain', 'catching', 'starting']) {
      await expect.poll(async () => (await on(fresh, name)).slice(0, 2), { timeout: 60_000 }).toEqual([0, 1]);
    }
    for (const name of ['plain', 'catching']) {
      await expect.poll(async () => (await on(old, name)).slice(-2), { message: name }).toEqual([-2, -1]);
    }
    for (const name of ['starting', 'stopped', 'paused']) expect(await on(old, name), name).toEqual([]);
    for (const name of ['stopped', 'paused']) expect(await on(fresh, name), name).toEqual([]);
    expect((await from.ok('schedule', 'list')).stdout).toContain('paused: incident');
    expect(await fresh.get(`${SCHEDULES}/catching`)).toMatchObject({
      runCatchupScheduleInstances: true,
      startWorkflowRequest: { input: { id: 9007199254740993n } },
    });
  }, 400_000);
});
