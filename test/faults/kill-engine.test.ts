/** Workflows go on after `kill -9` of a real process. */

import { expect, it } from 'vitest';
import { until } from '../support/servers/program.mjs';
import { defineWorkflow } from '../support/servers/workload.mjs';
import { testProcess } from '../support/servers.js';
import { emptyDatabase, onEachStore } from '../support/stores.js';
import { seeded } from './seeded.mjs';

const WORKFLOWS = 20;

/** Each step adds one to what the step before it answered. A task whose poll was cut off comes back in two seconds. */
async function defineChain(node) {
  const step = (ref, count) => ({ name: 'step', type: 'SIMPLE', taskReferenceName: ref, inputParameters: { count } });
  await defineWorkflow(node, 'chain', [
    step('first', 0),
    step('second', '${first.output.count}'),
    { name: 'pause', type: 'WAIT', inputParameters: { duration: '1s' } },
    step('third', '${second.output.count}'),
  ]);
  const retries = { responseTimeoutSeconds: 2, retryCount: 10, retryDelaySeconds: 0 };
  await node.post('/api/metadata/taskdefs', [{ name: 'step', ownerEmail: 'owner@example.com', ...retries }]);
}

/** Polls and completes tasks on whichever process lives, and notes what it is given and what it finishes. */
async function work(server, journal) {
  const persist = (method, path, body) =>
    until('an answer', () => server.node.call(method, path, body).catch(() => undefined));
  while (!server.isDone) {
    for (const task of (await persist('GET', '/api/tasks/poll/batch/step?count=1&timeout=100')).body) {
      const { taskId, workflowInstanceId } = task;
      const step = `${workflowInstanceId} ${task.referenceTaskName}`;
      if (journal.finished.has(step)) journal.givenAgain.push(step);
      const outputData = { count: task.inputData.count + 1 };
      await persist('POST', '/api/tasks', { taskId, workflowInstanceId, status: 'COMPLETED', outputData });
      // An update that comes after the task has timed out is answered, but ignored.
      const { status } = (await persist('GET', `/api/tasks/${taskId}`)).body;
      if (status === 'COMPLETED') journal.finished.set(step, taskId);
      else journal.ignored.push(status);
    }
  }
}

onEachStore('kill -9 of the engine', (store) => {
  it('lets every workflow finish, and runs no finished task again', { timeout: 180_000 }, async () => {
    const database = await emptyDatabase(store);
    const server = { node: await testProcess({ database }), isDone: false };
    await defineChain(server.node);
    const ids = await Promise.all(Array.from({ length: WORKFLOWS }, () => server.node.post('/api/workflow/chain', {})));

    const journal = { finished: new Map(), givenAgain: [], ignored: [] };
    const workers = Promise.all([work(server, journal), work(server, journal)]);
    const random = seeded(2);
    for (const third of [0, 1, 2]) {
      const finished = third * WORKFLOWS + 1 + random.below(WORKFLOWS / 2);
      await until('tasks to be finished', () => journal.finished.size >= finished, { everyMs: 1 });
      await server.node.kill();
      server.node = await testProcess({ database });
    }
    await expect.poll(() => journal.finished.size).toBe(3 * WORKFLOWS);
    server.isDone = true;
    await workers;

    expect(journal.givenAgain).toEqual([]);
    expect(journal.ignored.filter((status) => status !== 'TIMED_OUT')).toEqual([]);
    for (const id of ids) {
      const workflow = await server.node.get(`/api/workflow/${id}`);
      expect(workflow).toMatchObject({ status: 'COMPLETED', output: { count: 3 } });
      const completed = workflow.tasks.filter((task) => task.taskDefName === 'step' && task.status === 'COMPLETED');
      const reported = ['first', 'second', 'third'].map((ref) => journal.finished.get(`${id} ${ref}`));
      expect(completed.map((task) => task.taskId)).toEqual(reported);
    }
  });
});
