import { expect, test } from 'vitest';
import { ManualClock } from '../../support/manual-clock.js';
import { onEachStore } from '../../support/stores.js';
import { forkOver, loop, noop, outline, simple, subWorkflow, suiteEngine, task, unique } from './workflows.js';

onEachStore('rare turns of a workflow', (store) => {
  const clock = new ManualClock();
  const engine = suiteEngine(store, { clock });
  const FATAL = 'FAILED_WITH_TERMINAL_ERROR';
  const childOf = async (id) => (await engine.read(id)).tasks[0].subWorkflowId;

  test('a retry does not pass over a fork that could not be scheduled', async () => {
    const body = [noop('before'), ...forkOver({ forkTaskInputs: '${workflow.input.absent}' }), noop('after')];
    const id = await engine.run([loop('each', 'true', body, { items: '${workflow.input.items}' })], {
      input: { items: [1] },
    });
    const failure = { status: 'FAILED', reasonForIncompletion: expect.stringContaining('fan cannot be scheduled') };
    expect(await engine.ended(id)).toMatchObject(failure);
    await engine.post(`/api/workflow/${id}/retry`);
    expect(await engine.ended(id)).toMatchObject(failure);
  });

  test('a child that is retried long after has the whole timeout of its task again', async () => {
    const type = await engine.defineTask();
    const limited = await engine.defineTask({ timeoutSeconds: 60, responseTimeoutSeconds: 60 });
    const call = { ...subWorkflow('call', await engine.define([simple('work', type)])), name: limited };
    const id = await engine.run([call]);
    await engine.work(type, FATAL);
    clock.advance(120_000);
    await engine.post(`/api/workflow/${id}/retry?resumeSubworkflowTasks=true`);
    const later = await engine.run([task('nap', 'WAIT', { duration: '1s' })]);
    clock.advance(1000);
    await engine.ended(later);
    await engine.work(type);
    expect((await engine.ended(id)).status).toBe('COMPLETED');
  });

  test('a workflow that a test starts takes no idempotency key, and does not run for ever', async () => {
    const startWorkflow = { name: await engine.define([simple('work', unique())]), idempotencyKey: 'once' };
    const name = await engine.define([task('start', 'START_WORKFLOW', { startWorkflow })]);
    const { output } = await engine.post('/api/workflow/test', { name });
    const real = await engine.post('/api/workflow', startWorkflow);
    clock.advance(60_000);
    expect([(await engine.ended(output.workflowId)).status, await engine.statusOf(real)]).toEqual([
      'TERMINATED',
      'RUNNING',
    ]);
  });

  test('a running child cannot be removed, and its parent does not miss a finished one', async () => {
    const type = unique();
    const call = subWorkflow('call', await engine.define([simple('inner', type)]));
    const id = await engine.run([call, simple('outer', type)], {}, { outputParameters: { n: '${call.output.n}' } });
    const child = await childOf(id);
    expect((await engine.call('DELETE', `/api/workflow/${child}/remove`)).status).toBe(409);
    await engine.work(type, 'COMPLETED', { n: 1 });
    await engine.delete(`/api/workflow/${child}/remove`);
    await engine.work(type);
    expect(await engine.ended(id)).toMatchObject({ status: 'COMPLETED', output: { n: 1 } });
  });

  test('a parent whose failed child was removed is retried with a new one', async () => {
    const type = unique();
    const id = await engine.run([subWorkflow('call', await engine.define([simple('inner', type)]))]);
    await engine.work(type, FATAL);
    await engine.delete(`/api/workflow/${await childOf(id)}/remove`);
    await engine.post(`/api/workflow/${id}/retry?resumeSubworkflowTasks=true`);
    await engine.work(type);
    expect(outline(await engine.ended(id))).toEqual(['call FAILED', 'call COMPLETED']);
  });

  test('a path that begins with a wildcard or a scan searches the workflow and its tasks', async () => {
    const tasks = [task('a', 'NOOP', { n: 2 }), task('b', 'NOOP', { deep: { n: 3 } })];
    const outputParameters = { scan: '${$..n}', wildcard: '${*.input.n}' };
    const { output } = await engine.ended(await engine.run(tasks, { input: { n: 1 } }, { outputParameters }));
    expect(output).toEqual({ scan: [1, 2, 3], wildcard: [1, 2] });
  });
});
