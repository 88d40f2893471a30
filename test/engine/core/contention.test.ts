import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { Decider } from '../../../src/engine/decider/decider.js';
import { retry } from '../../../src/engine/decider/retry-restart-rerun.js';
import { newWorkflowId } from '../../../src/engine/model/ids.js';
import { compileFor } from '../../../src/engine/running/compile-definition.js';
import { newExecution } from '../../../src/engine/running/new-execution.js';
import { startWorkflowRequest } from '../../../src/wire/start-request.js';
import { onEachStore, postgresUrl } from '../../support/stores.js';
import { forkOver, simple, task, testEngine } from './workflows.js';

const numbers = (length) => Array.from({ length }, (_, n) => n);

test.skipIf(!postgresUrl)('a poll locks no task while it waits for a workflow that is being changed', async () => {
  const engine = await testEngine({ store: 'postgres' });
  const id = await engine.run([simple('work')]);
  const other = new pg.Client(engine.databaseUrl);
  await other.connect();
  onTestFinished(() => other.end());
  await other.query('BEGIN');
  await other.query('SELECT 1 FROM workflow WHERE id = $1 FOR UPDATE', [id]);

  const polled = engine.poll('work');
  const blocked = 'SELECT 1 FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))';
  await expect.poll(async () => (await other.query(blocked)).rowCount).toBe(1);
  await other.query('SELECT 1 FROM task WHERE workflow_id = $1 FOR UPDATE NOWAIT', [id]);
  await other.query('COMMIT');
  expect(await polled).toMatchObject([{ workflowInstanceId: id }]);
});

test('a wide fork starts its tasks a few at a time, and goes on from there after a retry', () => {
  const catalog = { workflow: () => undefined, task: () => undefined };
  const tasks = forkOver({ forkTaskName: 'work', forkTaskInputs: numbers(1200) });
  const request = startWorkflowRequest.parse({ name: 'wide', workflowDef: { name: 'wide', tasks } });
  const execution = newExecution(newWorkflowId(0), { request }, compileFor(request, catalog), 0);
  const decider = new Decider(execution, { now: 0, catalog, maxTasks: 10_000, isPolled: () => false });
  const advanceUntil = (isDone) => {
    while (!isDone()) {
      const before = execution.tasks.size;
      expect(decider.advance(100)).toBeGreaterThan(0);
      expect(execution.tasks.size - before).toBeLessThanOrEqual(101);
    }
  };
  advanceUntil(() => execution.tasks.size > 400);
  decider.end({ status: 'TERMINATED', requested: true });
  retry(decider);
  advanceUntil(() => execution.latest('join'));
  const waiting = [...execution.tasks.values()].filter(({ queue }) => queue).map(({ input }) => input.input);
  expect(waiting.sort((a, b) => a - b)).toEqual(numbers(1200));
});

onEachStore('a wide fork', (store) => {
  test('joins every task, and starts none when the last one is invalid', async () => {
    const engine = await testEngine({ store });
    const fork = { dynamicForkTasksParam: 'tasks', dynamicForkTasksInputParamName: 'inputs' };
    const name = await engine.define([
      task('fan', 'FORK_JOIN_DYNAMIC', { tasks: '${workflow.input.tasks}', inputs: {} }, fork),
      task('join', 'JOIN'),
    ]);
    const tasks = numbers(1050).map((n) => task(`n${n}`, 'NOOP'));
    const good = await engine.ended(await engine.start(name, { input: { tasks } }));
    expect([good.status, good.tasks.length, good.tasks.at(-1).inputData.joinOn.length]).toEqual([
      'COMPLETED',
      1052,
      1050,
    ]);
    const bad = await engine.ended(await engine.start(name, { input: { tasks: [...tasks, task('x', 'EVENT')] } }));
    expect([bad.status, bad.tasks]).toEqual(['FAILED', []]);
  });
});
