import { rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { testApp } from '../support/app.js';
import { commandLineOf } from '../support/command-line.js';
import { ManualClock } from '../support/manual-clock.js';
import { scratchFolder } from '../support/stores.js';

/** Three finished workflows, a hundred days old. */
async function setUp(enabled, correlationId = 'customer-7') {
  const clock = new ManualClock('2027-01-04T12:00:00Z');
  const archive = scratchFolder();
  const settings = {
    'conductor.workflow-history-cleanup.enabled': enabled,
    'conductor.workflow-history-cleanup.cron': '0 0 0 1 1 *',
    'conductor.workflow-history-cleanup.batch-pause': 0,
    'conductor.workflow-history-cleanup.archive-directory': archive,
  };
  const app = await testApp({ clock, settings });
  await app.put('/api/metadata/workflow', [
    { name: 'report', tasks: [{ name: 'n', taskReferenceName: 'n', type: 'NOOP' }] },
  ]);
  const ids = [];
  for (let started = 0; started < 3; started++) {
    ids.push(await app.post('/api/workflow', { name: 'report', correlationId }));
    await expect.poll(async () => (await app.get(`/api/workflow/${ids.at(-1)}`)).status).toBe('COMPLETED');
  }
  clock.advance(100 * 86_400_000);
  return { app, ids, archive, run: commandLineOf(app.url) };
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

it('asks on a terminal, and then confirms the dry run that it showed', async () => {
  const { app } = await setUp(true);
  const answering = (stdin) => commandLineOf(app.url, { isTTY: true, stdin })('cleanup', 'run');
  expect(await answering('\n')).toMatchObject({ code: 1, stderr: expect.stringContaining('Delete 3 workflows?') });
  expect((await app.get('/api/retention/audit')).totalHits).toBe(0);
  expect((await answering('Y\r\n')).code).toBe(0);
  const [real, dryRun] = await app.get('/api/retention/runs');
  expect(real).toMatchObject({ deleted: 3, confirms: dryRun.id });
});

it('places and releases named holds, which an erasure respects', async () => {
  const { ids, run } = await setUp(false);
  const hold = ['cleanup', 'hold', ids[0], '--name', 'case 1', '--workflow', 'rep*', '--reason', 'disputed'];
  await run.ok(...hold);
  expect(await run(...hold)).toMatchObject({ code: 4, stderr: expect.stringContaining('--replace') });
  expect((await run('cleanup', 'hold', '--workflow', 'rep*')).code).toBe(2);
  expect((await run.ok('cleanup', 'hold')).stdout).toMatch(/case 1 .*workflow=rep\* .*disputed/);
  expect((await run.ok('cleanup', 'status', ids[0])).stdout).toMatch(/Expires +2027-02-03T12:00:00Z.*case 1/s);

  const erase = ['cleanup', 'erase', '--correlation-id', 'customer-7', '--reason', 'asked'];
  expect((await run.ok(...erase, '--dry-run')).stdout).toMatch(/Would erase +2 stored/);
  expect(await run(...erase)).toMatchObject({
    code: 4,
    stdout: expect.stringMatching(/Erased +2 stored.*held .*'case 1'/s),
  });
  await run.ok('cleanup', 'release', '--name', 'case 1');
  expect((await run.ok(...erase, '--json')).json).toMatchObject({ erased: 1, workflowIds: [ids[0]] });
  expect(await run('cleanup', 'show', ids[0])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('was erased'),
  });
});

it('reads and verifies the archive, and exports the audit with formulas defused', async () => {
  const { ids, archive, run } = await setUp(true, '=SUM(1,"2")');
  await run.ok('cleanup', 'run');
  expect((await run.ok('cleanup', 'show', ids[0])).json).toMatchObject({ workflowId: ids[0], status: 'COMPLETED' });
  const [head, ...rows] = (await run.ok('cleanup', 'audit', '--format', 'csv')).stdout.trim().split('\n');
  expect(head).toMatch(/^id,workflowId,workflowName,correlationId,.*,archiveSha256$/);
  expect(rows).toEqual(
    Array(3).fill(expect.stringContaining(`,report,"'=SUM(1,""2"")",,COMPLETED,2027-01-04T12:00:00.000Z,`)),
  );
  const { json } = await run.ok('cleanup', 'audit', '--format', 'jsonl', '--skip', 1, '--limit', 1);
  expect(json).toMatchObject({ id: 2, correlationId: '=SUM(1,"2")' });

  expect((await run.ok('cleanup', 'verify')).stdout).toContain('3 workflows in 1 file: 0 problems');
  rmSync(archive, { recursive: true });
  expect(await run('cleanup', 'verify')).toMatchObject({ code: 1, stdout: expect.stringContaining('missing') });
});
