import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testApp } from '../support/app.js';
import { commandLineOf } from '../support/command-line.js';
import { eventually } from '../support/eventually.js';
import { ManualClock } from '../support/manual-clock.js';
import { scratchFolder } from '../support/stores.js';
import { blocksOf, textOf } from './pages.js';

const wordsOf = (line) => line.match(/"[^"]*"|\S+/g).map((word) => word.replace(/^"|"$/g, ''));

/** Runs the page's `downbeat` commands, one for each call, with some words replaced. */
function commandsOf(page, run) {
  const lines = blocksOf(page, 'sh').flatMap((block) => block.match(/(?<=^downbeat ).*/gm) ?? []);
  const next = async (replacements = {}) =>
    (await run.ok(...wordsOf(lines.shift()).map((word) => replacements[word] ?? word))).stdout;
  return Object.assign(next, { left: lines });
}

const outcomesIn = (app) => async () => (await app.get('/api/scheduler/runs')).results.map(({ outcome }) => outcome);

test('the tutorial leads from a failing job to an alert, a rerun and a clean database', async () => {
  const page = 'docs/tutorial.md';
  const settings = Object.fromEntries(
    [...textOf(page).matchAll(/--set (\S+)=(\S+)/g)].map(([, key, value]) => [key, value]),
  );
  const clock = new ManualClock('2027-01-04T00:00:05Z');
  const app = await testApp({ clock, settings });
  const next = commandsOf(page, commandLineOf(app.url));
  const file = { 'prices.yaml': join(scratchFolder(), 'prices.yaml') };
  const [yaml] = blocksOf(page, 'yaml');
  const untilNextSlot = async (outcomes) => {
    clock.advance(10_000);
    await eventually(clock, outcomesIn(app)).toEqual(outcomes);
  };

  writeFileSync(file['prices.yaml'], yaml);
  await next(file);
  await untilNextSlot(['failed']);
  await untilNextSlot(['failed', 'failed']);
  const [, failure] = (await next()).split('\n');
  expect(failure).toMatch(/prices +failed .*check_file.*No price file was given/);
  expect((await next()).match(/run-failed/g)).toHaveLength(1);

  writeFileSync(file['prices.yaml'], yaml.replace('input: {}', 'input: {file: prices.csv}'));
  await next(file);
  await untilNextSlot(['completed', 'failed', 'failed']);
  expect(await next({ SLOT: failure.split(' ')[0] })).toMatch(/completed +rerun/);

  clock.advance(1000);
  await next();
  expect(await next()).toMatch(/\b4 would be deleted/);
  expect(await next()).toMatch(/\b4 deleted/);
  expect((await next()).match(/completed |failed /g).length).toBeGreaterThanOrEqual(4);
  expect((await next()).match(/import_prices/g)).toHaveLength(4);
  expect(next.left).toEqual([]);
});

test('the commands of the guide on jobs that did not run find a pause, and make up for it', async () => {
  const clock = new ManualClock('2026-11-28T00:00:00Z');
  const app = await testApp({ clock });
  await app.post('/api/metadata/workflow', {
    name: 'bill',
    tasks: [{ name: 'n', taskReferenceName: 'n', type: 'NOOP' }],
  });
  await app.post('/api/scheduler/schedules', {
    name: 'nightly',
    cronExpression: '0 2 * * *',
    paused: true,
    startWorkflowRequest: { name: 'bill' },
  });
  clock.set('2026-12-01T01:00:00Z');
  await app.put('/api/scheduler/schedules/nightly/resume');
  const next = commandsOf(
    'docs/how-to/find-out-why-a-job-did-not-run.md',
    commandLineOf(app.url, { now: () => clock.now() }),
  );
  expect(await next()).toMatch(/skipped .*paused/);
  expect(await next()).toMatch(/Meaning.*Next run/s);
  expect(await next()).toContain('resume');
  await next();
  expect(await next()).toMatch(/completed +rerun/);
  const ticking = setInterval(() => clock.advance(100), 25);
  expect(await next().finally(() => clearInterval(ticking))).toMatch(/29 started.*Left out: 1 succeeded/);
});
