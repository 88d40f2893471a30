/** One every-second schedule on an idle server, timed from each slot until a waiting worker has its task. */

import { defineWorkflow } from '../test/support/servers/workload.mjs';
import { percentile } from './support/figures.mjs';
import { STORES, withServer } from './support/server.mjs';

async function latenessOf(server, slots) {
  await defineWorkflow(server, 'lone', [
    { name: 'lone_task', type: 'SIMPLE', inputParameters: { slot: '${workflow.input.scheduledTime}' } },
  ]);
  const schedule = { name: 'lone', cronExpression: '* * * * * *', startWorkflowRequest: { name: 'lone' } };
  await server.post('/api/scheduler/schedules', schedule);
  const late = [];
  while (late.length < slots) {
    const [task] = await server.get('/api/tasks/poll/batch/lone_task?count=1&timeout=5000');
    if (!task) throw new Error('No task came in five seconds');
    late.push(Date.now() - task.inputData.slot);
  }
  return { slots, p50Ms: percentile(late, 0.5), worstMs: percentile(late, 1) };
}

export const cases = STORES.map((store) => ({
  name: `lateness/${store}`,
  runs: 1,
  measure: ({ quick }) => withServer({ store }, (server) => latenessOf(server, quick ? 3 : 15)),
}));
