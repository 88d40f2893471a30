import { copyFileSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { testApp } from './support/app.js';
import { INSTALL_PATIENCE, javascriptClient } from './support/clients.js';
import { commandLineOf } from './support/command-line.js';
import { eventually } from './support/eventually.js';
import { ManualClock } from './support/manual-clock.js';
import { Program } from './support/servers/program.mjs';
import { scratchFolder } from './support/stores.js';

const EXAMPLES = fileURLToPath(new URL('../examples', import.meta.url));
const START = Date.parse('2027-01-04T00:00:00Z');
const second = (n) => START + n * 1000;

/** A server with one example applied, just after START. */
async function applied(name) {
  const clock = new ManualClock(START + 1);
  const app = await testApp({ clock });
  const downbeat = commandLineOf(app.url, { now: () => clock.now() });
  await downbeat.ok('apply', join(EXAMPLES, name));
  const schedule = `/api/scheduler/schedules/${name}`;
  const records = async () => (await app.get(`${schedule}/executions?limit=100`)).toReversed();
  const runs = async () => {
    const started = (await records()).filter(({ workflowId }) => workflowId);
    return Promise.all(started.map(({ workflowId }) => app.get(`/api/workflow/${workflowId}`)));
  };
  /** Moves the clock, and waits until `read` gives what is expected. */
  const at = async (time, read, expected) => {
    clock.set(time);
    await eventually(clock, read).toMatchObject(expected);
  };
  return { app, clock, downbeat, schedule, records, runs, at };
}

const completed = (output) => ({ status: 'COMPLETED', output });

const CHECKS = {
  'every-minute': ({ at, runs }) => at(second(60) + 7, runs, [completed({ slot: second(60), millisecondsLate: 7 })]),

  async 'catch-up'({ clock, at, runs }) {
    // Catch-up is paced, so time has to go on, though not as far as the next slot.
    const runsSoon = () => {
      clock.set(Math.min(clock.now() + 50, second(49)));
      return runs();
    };
    const periods = [0, 10, 20, 30].map((from) => completed({ from: second(from), to: second(from + 10) }));
    await at(second(41), runsSoon, periods);
  },

  async 'bounded-window'({ app, schedule, at, runs }) {
    const times = await app.get(`${schedule}/next-execution-times`);
    expect(times).toEqual([1, 2, 3].map((day) => Date.UTC(2035, 3, day, 9)));
    for (const [index, time] of times.entries()) {
      await at(time, runs, Array(index + 1).fill(completed({ sent: 'spring sale' })));
    }
    expect(await app.get(schedule)).not.toHaveProperty('nextRunTime');
  },

  async 'fork-and-join'({ at, runs }) {
    await at(second(15), runs, [{ status: 'RUNNING' }]);
    await at(second(18), runs, [completed({ east: 50, west: 25, total: 75 })]);
  },

  async 'failing-workflow'({ at, records }) {
    const failed = { state: 'EXECUTED', workflowStatus: 'FAILED' };
    await at(second(10), records, [failed]);
    await at(second(20), records, [failed, failed]);
  },

  async 'overlapping-runs'({ at, records }) {
    const [running, skipped] = [{ workflowStatus: 'RUNNING' }, { state: 'SKIPPED', reason: 'overlap' }];
    await at(second(10), records, [running]);
    await at(second(20), records, [running, skipped]);
    await at(second(30), records, [running, { ...skipped, count: 2 }]);
    await at(second(35), records, [{ workflowStatus: 'COMPLETED' }, skipped]);
    await at(second(40), records, [{ workflowStatus: 'COMPLETED' }, skipped, running]);
  },

  async 'report-window'({ downbeat, at, runs }) {
    const range = ['--from', '2026-03-01T00:00:00Z', '--to', '2026-03-04T00:00:00Z'];
    await downbeat.ok('schedule', 'backfill', 'report-window', ...range, '--no-wait');
    const days = ['02-28', '03-01', '03-02', '03-03'].map((day) => `2026-${day}T00:00:00.000Z`);
    await at(
      second(1),
      runs,
      [0, 1, 2].map((index) => completed({ from: days[index], to: days[index + 1] })),
    );
  },

  loop: ({ at, runs }) => at(second(20), runs, [completed({ pages: 3 })]),

  async 'javascript-worker'({ app, at, runs }) {
    const cwd = scratchFolder();
    for (const file of ['package.json', 'worker.js'])
      copyFileSync(join(EXAMPLES, 'javascript-worker', file), join(cwd, file));
    symlinkSync(join(await javascriptClient(), 'node_modules'), join(cwd, 'node_modules'));
    const worker = new Program(process.execPath, ['worker.js'], {
      cwd,
      env: { CONDUCTOR_SERVER_URL: `${app.url}/api` },
    });
    onTestFinished(() => worker.kill());
    await at(second(5), runs, [completed({ number: `acme-${second(5)}`, total: 200 })]);
    await expect.poll(() => worker.stdout).toContain(`Invoice acme-${second(5)} over 200`);
  },
};

const folders = readdirSync(EXAMPLES, { withFileTypes: true }).filter((entry) => entry.isDirectory());

test.each(folders.map(({ name }) => name))(
  'the example %s does what its page says',
  async (name) => CHECKS[name](await applied(name)),
  INSTALL_PATIENCE,
);

test('all the examples can be applied together', async () => {
  const clock = new ManualClock(START);
  const app = await testApp({ clock });
  await commandLineOf(app.url, { now: () => START }).ok('apply', EXAMPLES);
  expect(await app.get('/api/scheduler/schedules')).toHaveLength(folders.length);
});
