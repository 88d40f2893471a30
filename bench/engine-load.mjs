/** Engine work that must not delay a slot: a very wide fork, and terminations that race with polls on two nodes. */

import { queryOnce } from '../test/support/servers/postgres.mjs';
import { until } from '../test/support/servers/program.mjs';
import { defineWorkflow } from '../test/support/servers/workload.mjs';

export async function wideFork(server, width) {
  const inputParameters = { forkTaskName: 'part', forkTaskInputs: '${workflow.input.items}' };
  await defineWorkflow(server, 'wide', [
    { name: 'fan', type: 'FORK_JOIN_DYNAMIC', inputParameters },
    { name: 'join', type: 'JOIN' },
  ]);
  const isForked = async () => (await server.get('/api/tasks/queue/size?taskType=part')) === width;
  const id = await server.post('/api/workflow/wide', { items: Array.from({ length: width }, (_, n) => n) });
  await until('all the forked tasks', isForked);
  await server.post('/api/workflow/bulk/terminate', [id]);
}

export async function terminationsAndPolls(nodes, database, seconds) {
  await defineWorkflow(nodes[0], 'endless', [{ name: 'step', type: 'SIMPLE' }]);
  for (let n = 0; n < 50; n++) {
    await nodes[0].post('/api/scheduler/schedules', {
      name: `replace-${n}`,
      cronExpression: '* * * * * *',
      policy: { overlap: 'terminate-previous' },
      startWorkflowRequest: { name: 'endless' },
    });
  }
  const end = Date.now() + seconds * 1000;
  let polled = 0;
  // Each task is handed back, so that it is in the queue when its workflow is terminated.
  const worker = async (node) => {
    while (Date.now() < end) {
      const tasks = await node.get('/api/tasks/poll/batch/step?count=5&timeout=100');
      polled += tasks.length;
      await Promise.all(tasks.map(({ taskId }) => node.post('/api/tasks', { taskId, status: 'IN_PROGRESS' })));
    }
  };
  await Promise.all(nodes.flatMap((node) => [worker(node), worker(node)]));
  const statistics = 'SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()';
  const [{ deadlocks }] = await queryOnce(database.url, statistics);
  return { seconds, polled, deadlocks: Number(deadlocks) };
}
