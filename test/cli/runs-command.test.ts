import { expect, test } from 'vitest';
import { testApp } from '../support/app.js';
import { commandLineOf } from '../support/command-line.js';
import { apiPathOf, defineWorkflows, failCharge, saveSchedule } from '../ui/fixtures.js';

const CHARGE = { startWorkflowRequest: { name: 'charge' } };

async function setUp() {
  const app = await testApp();
  await defineWorkflows(app);
  return { app, run: commandLineOf(app.url) };
}

test('run --wait exits by the outcome, runs finds the failure, and rerun takes the slot as it is printed', async () => {
  const { app, run } = await setUp();
  await saveSchedule(app, 'other');
  await saveSchedule(app, 'billing', { cronExpression: '0 0 2 * * *', zoneId: 'Asia/Tokyo', paused: true, ...CHARGE });
  await app.put(`${apiPathOf('billing')}/tags`, [{ key: 'team', value: 'data' }]);
  expect((await run.ok('schedule', 'run', 'other', '--wait', '--json')).json.outcome).toBe('completed');
  const [failed] = await Promise.all([run('schedule', 'run', 'billing', '--wait'), failCharge(app, 'Declined')]);
  expect(failed).toMatchObject({ code: 1, stderr: expect.stringMatching(/failed: task charge_card.*Declined/) });

  const [, row, end] = (await run.ok('runs', '--failed', '--since', '12h', '--tag', 'team:data')).stdout.split('\n');
  expect([row, end]).toEqual([expect.stringMatching(/^\S+\+09:00 +billing +failed +manual .*Declined/), '']);
  expect((await run.ok('runs', '--failed', '--tag', 'team:other', '--json')).json.results).toEqual([]);
  expect((await run.ok('runs', '--limit', 1)).stderr).toContain('Raise --limit');

  await saveSchedule(app, 'billing', { cronExpression: '0 0 2 * * *', zoneId: 'Asia/Tokyo' });
  const { json } = await run.ok('schedule', 'rerun', 'billing', '--slot', row.split(' ')[0], '--wait', '--json');
  const [original] = (await run.ok('runs', '--failed', '--json')).json.results;
  expect(json).toMatchObject({ outcome: 'completed', origin: 'rerun', scheduledTime: original.scheduledTime });
});

test('a command that is repeated with its idempotency key starts one run', async () => {
  const { app, run } = await setUp();
  await saveSchedule(app, 'billing');
  const start = async (...flags) => (await run.ok('schedule', 'run', 'billing', '--json', ...flags)).json.workflowId;
  const first = await start('--idempotency-key', 'deploy-17');
  expect(await start('--idempotency-key', 'deploy-17')).toBe(first);
  expect(await start()).not.toBe(first);
});

test('backfill warns when the overlap rule would skip slots, and --only-missing leaves out what succeeded', async () => {
  const { app, run } = await setUp();
  await saveSchedule(app, 'billing', { cronExpression: '0 0 2 * * *', paused: true, policy: { overlap: 'skip' } });
  const backfill = (...flags) =>
    run.ok(
      'schedule',
      'backfill',
      'billing',
      '--from',
      '2024-01-01T00:00:00Z',
      '--to',
      '2024-01-03T23:00:00Z',
      ...flags,
    );
  expect((await backfill('--dry-run')).stderr).toContain('--overlap buffer-all');
  expect((await backfill('--overlap', 'buffer-all')).stderr).not.toContain('warning');
  await expect
    .poll(async () => (await backfill('--dry-run', '--only-missing')).stdout)
    .toMatch(/Would run 0 slots.*Left out: 3 succeeded/);
  expect((await backfill('--dry-run')).stdout).toContain('3 of them already ran');
});

test('backfill does not count a slot as started when its workflow is not defined', async () => {
  const { app, run } = await setUp();
  await saveSchedule(app, 'typo', { cronExpression: '@daily', paused: true, startWorkflowRequest: { name: 'nope' } });
  const range = ['--from', '2024-01-01T00:00:00Z', '--to', '2024-01-02T00:00:00Z'];
  const { id } = (await run.ok('schedule', 'backfill', 'typo', ...range, '--json')).json;
  await expect
    .poll(async () => (await run.ok('schedule', 'backfill', 'typo', '--status', id)).stdout)
    .toContain('0 started, 2 failed to start');
});

test('runs warns when no schedule has the name', async () => {
  const { app, run } = await setUp();
  await saveSchedule(app, 'nightly', { paused: true });
  expect((await run.ok('runs', '--schedule', 'nightly')).stderr).not.toContain('warning');
  expect((await run.ok('runs', '--schedule', 'nigthly')).stderr).toContain("There is no schedule 'nigthly'");
});

test.each([
  [['--since', '12'], '--since must be a duration'],
  [['--outcome', 'broken'], 'outcome'],
  [['--from', 'yesterday'], '--from'],
])('runs refuses %j', async (flags, message) => {
  const { run } = await setUp();
  expect(await run('runs', ...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
