import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { BuiltInIndex } from '../../src/storage/retention/built-in-index.js';
import { defineWorkflow } from '../support/servers/workload.mjs';
import { onEachStore, scratchFolder } from '../support/stores.js';
import { cleanerApp, idsIn, makeUndeletable, many, readArchive } from './harness.js';

/** Makes the index list these too, on every page, as one that lags would. */
function staleIndexListing(...ids) {
  const search = BuiltInIndex.prototype.searchArchivableWorkflows;
  const spy = vi.spyOn(BuiltInIndex.prototype, 'searchArchivableWorkflows').mockImplementation(async function (
    ...args
  ) {
    const page = await search.apply(this, args);
    return { ...page, ids: [...ids, ...page.ids] };
  });
  onTestFinished(() => spy.mockRestore());
}

onEachStore('what has gone wrong with other cleaners', (store) => {
  it('an expired parent goes together with its sub-workflows, tasks and logs', async () => {
    const app = await cleanerApp(store, { 'batch-size': 1 });
    await app.seed([{ id: 'top' }, { id: 'mid', parent: 'top', age: 50 }, { id: 'low', parent: 'mid', age: 31 }]);
    expect(await app.dryRun()).toMatchObject({ wouldDelete: 3, deleted: 0, examined: 3 });
    expect(await app.pass()).toMatchObject({ state: 'COMPLETED', deleted: 3, missing: 0 });
    for (const table of ['workflow', 'task', 'task_log']) expect(await idsIn(app.database, table)).toEqual([]);
  });

  it('an old child stays while its parent runs, and the report says why', async () => {
    const app = await cleanerApp(store);
    await app.seed([
      { id: 'parent', status: 'RUNNING' },
      { id: 'child', parent: 'parent' },
    ]);
    expect(await app.pass()).toMatchObject({
      deleted: 0,
      kept: 1,
      keptByReason: { 'family-running': 1 },
      examples: [{ workflowId: 'child', message: 'Workflow parent of its family has not finished' }],
    });
    expect(await app.left()).toEqual(['child', 'parent']);
  });

  it('a workflow that the index calls finished stays if it has been retried', async () => {
    const app = await cleanerApp(store);
    await app.seed([
      { id: 'retried', status: 'RUNNING' },
      { id: 'ended-again', age: 1 },
    ]);
    staleIndexListing('retried', 'ended-again');
    expect(await app.pass()).toMatchObject({ deleted: 0, keptByReason: { running: 1, young: 1 } });
    expect(await app.left()).toHaveLength(2);
  });

  it('after a pass no row names a deleted id, and each task of a new workflow runs once', async () => {
    const app = await cleanerApp(store, { 'retention-days': 0 });
    const tasks = ['a', 'b', 'c', 'd'];
    await defineWorkflow(app, 'four', tasks);
    const terminated = await app.post('/api/workflow/four', {});
    await app.delete(`/api/workflow/${terminated}`);
    expect(await app.pass()).toMatchObject({ deleted: 1 });
    for (const table of ['workflow', 'task', 'task_log']) expect(await idsIn(app.database, table)).toEqual([]);

    const id = await app.post('/api/workflow/four', {});
    for (const type of tasks) {
      const polled = await app.get(`/api/tasks/poll/batch/${type}?count=10&timeout=0`);
      expect(polled.map((task) => task.workflowInstanceId)).toEqual([id]);
      await app.post('/api/tasks', { workflowInstanceId: id, taskId: polled[0].taskId, status: 'COMPLETED' });
    }
    expect(await app.get(`/api/workflow/${id}`)).toMatchObject({ status: 'COMPLETED', tasks: { length: 4 } });
  });

  it('a workflow that only the index has is reported once, and the pass goes on', async () => {
    const app = await cleanerApp(store, { 'batch-size': 2 });
    await app.seed(many(7));
    staleIndexListing('lost');
    expect(await app.pass()).toMatchObject({
      state: 'COMPLETED',
      deleted: 7,
      missing: 1,
      examples: [{ workflowId: 'lost', reason: 'missing' }],
    });
  });

  it('a family whose deletion throws stays whole and is tried next time, while the rest go', async () => {
    const app = await cleanerApp(store);
    await app.seed([...many(9), { id: 'parent' }, { id: 'child', parent: 'parent' }]);
    const cure = await makeUndeletable(app.database, 'parent');
    const report = await app.pass();
    expect(report).toMatchObject({ state: 'PARTIAL', deleted: 9, failed: 2 });
    expect(report.examples[0].message).toContain('it is stuck');
    for (const table of ['workflow', 'task', 'task_log']) {
      expect(await idsIn(app.database, table)).toEqual(['child', 'parent']);
    }
    expect((await app.audit()).totalHits).toBe(9);
    await cure();
    expect(await app.pass()).toMatchObject({ state: 'COMPLETED', deleted: 2 });
  });

  it('expired workflows go in all four final states, and in no other', async () => {
    const app = await cleanerApp(store);
    const statuses = ['COMPLETED', 'FAILED', 'TERMINATED', 'TIMED_OUT', 'RUNNING', 'PAUSED'];
    await app.seed(statuses.map((status) => ({ id: status, status })));
    await app.pass();
    expect(await app.left()).toEqual(['PAUSED', 'RUNNING']);
  });

  it('the audit says who deleted a workflow, when, under which rule, and where its copy is', async () => {
    const app = await cleanerApp(store, { 'archive-directory': scratchFolder() });
    await app.put('/api/retention/rules', [{ workflow: 'rep*', days: 7 }]);
    await app.seed([
      { id: 'parent', age: 8 },
      { id: 'child', parent: 'parent', status: 'FAILED', age: 9 },
    ]);
    const { id: passId } = await app.pass();
    const { totalHits, results } = await app.audit('workflowId=child');
    expect(totalHits).toBe(1);
    expect(results[0]).toEqual({
      id: 2,
      address: '127.0.0.1',
      archiveSha256: expect.stringMatching(/^[\da-f]{64}$/),
      workflowId: 'child',
      workflowName: 'report',
      status: 'FAILED',
      endTime: Date.parse('2026-12-26T00:00:00Z'),
      rootWorkflowId: 'parent',
      deletedAt: app.clock.now(),
      by: 'cleaner',
      actor: '',
      passId,
      rule: 'rule 1 (rep*): 7 days',
      archive: expect.stringMatching(/2027-01-04.20270104T000000000Z-\w+\.jsonl\.gz$/),
    });
    expect(readArchive(results[0].archive).map(({ workflowId }) => workflowId)).toEqual(['parent', 'child']);
  });

  it('nothing is deleted, by a pass or by hand, when its copy cannot be written', async () => {
    const notAFolder = join(scratchFolder(), 'file');
    writeFileSync(notAFolder, '');
    const app = await cleanerApp(store, { 'archive-directory': notAFolder });
    await app.seed(many(3));
    const report = await app.pass();
    expect(report).toMatchObject({ state: 'FAILED', deleted: 0, error: expect.stringContaining(notAFolder) });
    expect((await app.call('DELETE', '/api/workflow/w000000/remove')).status).toBe(503);
    expect(await app.left()).toHaveLength(3);
    expect((await app.audit()).totalHits).toBe(0);
  });
});
