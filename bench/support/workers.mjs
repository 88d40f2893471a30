/** Workers for three-task workflows, the same for Downbeat and for Conductor. */

import { Pool } from 'undici';
import { defineWorkflow } from '../../test/support/servers/workload.mjs';

const TASKS = ['extract', 'transform', 'load'];
const POLLERS_PER_TASK = 2;
const BATCH = 20;

export const defineThreeTasks = (client, fields) =>
  defineWorkflow(
    client,
    'three',
    TASKS.map((name) => ({ name, type: 'SIMPLE', ...fields })),
  );

/** Leaner than `fetch`, because the workers share the machine with the server. Answers the reply's text. */
export function leanClient(origin) {
  const pool = new Pool(origin);
  const send = async (method, path, body) => {
    const headers = body && { 'content-type': 'application/json' };
    const reply = await pool.request({ method, path, headers, body: body && JSON.stringify(body) });
    const text = await reply.body.text();
    if (reply.statusCode >= 300) throw new Error(`${method} ${path}: ${reply.statusCode} ${text}`);
    return text;
  };
  return { send, close: () => pool.close() };
}

/** Completes tasks while `isWanted()`, and calls `onLastTask(workflowId, input)` as each workflow's last one is accepted. */
export function work({ send }, isWanted, onLastTask) {
  const complete = async ({ taskId, workflowInstanceId, taskType, inputData }) => {
    await send('POST', '/api/tasks', { taskId, workflowInstanceId, status: 'COMPLETED', outputData: { rows: 42 } });
    if (taskType === TASKS.at(-1)) onLastTask(workflowInstanceId, inputData);
  };
  const poll = async (type) => {
    while (isWanted()) {
      const tasks = await send('GET', `/api/tasks/poll/batch/${type}?workerid=bench&count=${BATCH}&timeout=100`);
      await Promise.all(JSON.parse(tasks || '[]').map(complete));
    }
  };
  return Promise.all(TASKS.flatMap((type) => Array.from({ length: POLLERS_PER_TASK }, () => poll(type))));
}
