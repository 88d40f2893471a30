import { existsSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { clientOf, testApp } from '../support/app.js';
import { ManualClock } from '../support/manual-clock.js';
import { Program } from '../support/servers/program.mjs';
import { findProgram } from '../support/servers.js';
import { scratchFolder } from '../support/stores.js';
import { blocksOf, runCommands } from './pages.js';

const withCurl = test.skipIf(!findProgram('curl'));

/** Runs an `npm start` line on a free port, in a stand-in for the clone, so that the developer's database is left alone. */
async function serve(command) {
  const cwd = scratchFolder();
  for (const name of ['package.json', 'scripts', 'dist']) symlinkSync(resolve(name), join(cwd, name));
  const inherited = Object.entries(process.env).filter(([name]) => !/^(CONDUCTOR|DOWNBEAT)_/.test(name));
  const env = { ...Object.fromEntries(inherited), DOWNBEAT_PORT: '0' };
  const npm = new Program('sh', ['-c', `exec ${command}`], { cwd, env, abortSignal: 'SIGTERM' });
  onTestFinished(async () => void (await npm.stop()));
  const url = await npm.ready(() => npm.stdout.match(/"url":"(http[^"]+)".*"Downbeat is ready"/)?.[1]);
  return { ...clientOf(url), cwd, port: new URL(url).port };
}

const [demo, start, ...calls] = blocksOf('README.md', 'sh');

test("the README's first command serves the page, and schedules that run", async () => {
  const server = await serve(demo);
  const ready = Date.now();
  expect(await server.get('/')).toContain('<title>Downbeat');
  const query = encodeURIComponent(`state=EXECUTED AND scheduledTime>${ready}`);
  const search = () => server.get(`/api/scheduler/search/executions?query=${query}`);
  await expect.poll(async () => (await search()).totalHits, { interval: 250 }).toBeGreaterThan(0);
  expect(existsSync(join(server.cwd, 'downbeat.db'))).toBe(false);
}, 180_000);

withCurl(
  "the README's other commands lead to a workflow that has run",
  async () => {
    const { port, cwd } = await serve(start);
    for (const commands of calls.slice(0, -1)) await runCommands(commands, port);
    await expect
      .poll(async () => JSON.parse(await runCommands(calls.at(-1), port)), { interval: 500 })
      .toContainEqual(expect.objectContaining({ state: 'EXECUTED', workflowStatus: 'COMPLETED' }));
    expect(existsSync(join(cwd, 'downbeat.db'))).toBe(true);
  },
  180_000,
);

withCurl('the examples of scheduling and of policies work, one after the other', async () => {
  const app = await testApp({ clock: new ManualClock('2027-01-04T00:00:00Z') });
  const follow = async (page) => {
    const replies = [];
    for (const call of blocksOf(page, 'sh')) replies.push(JSON.parse(await runCommands(call, new URL(app.url).port)));
    return replies;
  };
  expect(await follow('docs/reference/scheduling.md')).toMatchObject([
    { name: 'daily-report', nextRunTime: Date.parse('2027-01-04T09:00:00-05:00') },
    [],
  ]);
  expect(await follow('docs/reference/policies.md')).toMatchObject([
    { name: 'bank-holidays' },
    { state: 'DRY_RUN', slots: 21 },
  ]);
  const schedule = JSON.parse(blocksOf('docs/reference/policies.md', 'json')[0]);
  await app.post('/api/scheduler/schedules', { ...schedule, name: 'usage-export', policy: {} });
  expect(await app.post('/api/scheduler/schedules', schedule)).toMatchObject(schedule);
});

withCurl("the example of the engine's page gives its result", async () => {
  const { port } = new URL((await testApp()).url);
  expect(await runCommands(blocksOf('docs/reference/engine.md', 'sh')[0], port)).toContain('"output":{"result":42}');
});
