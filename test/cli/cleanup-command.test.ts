import { expect, it } from 'vitest';
import { testApp } from '../support/app.js';
import { commandLineOf } from '../support/command-line.js';
import { ManualClock } from '../support/manual-clock.js';

/** Three finished workflows, a hundred days old. */
async function setUp(enabled) {
  const clock = new ManualClock('2027-01-04T12:00:00Z');
  const settings = {
    'conductor.workflow-history-cleanup.enabled': enabled,
    'conductor.workflow-history-cleanup.cron': '0 0 0 1 1 *',
    'conductor.workflow-history-cleanup.batch-pause': 0,
  };
  const app = await testApp({ clock, settings });
  await app.put('/api/metadata/workflow', [
    { name: 'report', tasks: [{ name: 'n', taskReferenceName: 'n', type: 'NOOP' }] },
  ]);
  const ids = [];
  for (let started = 0; started < 3; started++) {
    ids.push(await app.post('/api/workflow', { name: 'report' }));
    await expect.poll(async () => (await app.get(`/api/workflow/${ids.at(-1)}`)).status).toBe('COMPLETED');
  }
  clock.advance(100 * 86_400_000);
  return { app, ids, run: commandLineOf(app.url) };
}

it('counts in a dry run while the cleaner is off, and refuses a real pass with exit code 4', async () => {
  const { run } = await setUp(false);
  const { stdout } = await run.ok('cleanup', 'run', '--dry-run');
  expect(stdout).toMatch(/COMPLETED \(dry run\): 3 would be deleted, 0 kept.*\nreport +3 +0 +0/s);
  expect((await run('cleanup', 'run')).code).toBe(4);
  expect((await run.ok('cleanup', 'status')).stdout).toMatch(/Cleaner +off.*3 would be deleted.*3 of 3 finished/s);
});

it('deletes all but what is held, and the audit says what went', async () => {
  const { app, ids, run } = await setUp(true);
  const [held, gone] = ids;
  await run.ok('cleanup', 'hold', held, '--reason', 'disputed');
  expect((await run('cleanup', 'hold')).stdout).toMatch(new RegExp(`${held} +report .* disputed`));

  const { json } = await run.ok('cleanup', 'run', '--json');
  expect(json).toMatchObject({ state: 'COMPLETED', deleted: 2, keptByReason: { held: 1 } });
  expect((await run('cleanup', 'audit', gone)).stdout).toMatch(new RegExp(`${gone} +report +COMPLETED +cleaner`));
  expect((await run('cleanup', 'audit', '--json')).json).toEqual(await app.get('/api/retention/audit'));
  expect((await run('cleanup', 'audit', '--limit', 1)).stderr).toContain('1 of 2');

  await run.ok('cleanup', 'release', held);
  expect((await run.ok('cleanup', 'run')).stdout).toContain('1 deleted');
  expect((await run('cleanup', 'hold', held)).code).toBe(3);
});
