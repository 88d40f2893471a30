/** Schedules and runs for the page to show, made through the REST API. */

import { expect } from 'vitest';

export const SCHEDULES = '/api/scheduler/schedules';
export const apiPathOf = (name) => `${SCHEDULES}/${encodeURIComponent(name)}`;
export const pagePathOf = (name) => `/schedules/${encodeURIComponent(name)}`;

/** `noop` completes at once. `charge` waits for a worker, and has no retries. */
export async function defineWorkflows(app) {
  const noop = { name: 'noop', taskReferenceName: 'prepare', type: 'NOOP' };
  const charge = {
    name: 'charge_card',
    taskReferenceName: 'charge_card',
    inputParameters: { amount: '${workflow.input.amount}' },
  };
  await app.post('/api/metadata/taskdefs', [{ name: 'charge_card', retryCount: 0, ownerEmail: 'ops@example.com' }]);
  const common = { version: 1, schemaVersion: 2, ownerEmail: 'ops@example.com' };
  await app.put('/api/metadata/workflow', [
    { ...common, name: 'noop', tasks: [noop] },
    { ...common, name: 'charge', tasks: [noop, { ...charge, type: 'SIMPLE' }] },
  ]);
}

/** Unless told otherwise, it never comes due during a test. */
export const scheduleOf = (name, fields = {}) => ({
  name,
  cronExpression: '0 0 2 29 2 *',
  startWorkflowRequest: { name: 'noop' },
  ...fields,
});

export const saveSchedule = (app, name, fields) => app.post(SCHEDULES, scheduleOf(name, fields));

export const statusOf = async (app, id) => (await app.get(`/api/workflow/${id}`)).status;

export async function completedRun(app) {
  const id = await app.post('/api/workflow/noop', {});
  await expect.poll(() => statusOf(app, id)).toBe('COMPLETED');
  return id;
}

export async function failCharge(app, reasonForIncompletion) {
  const poll = () => app.get('/api/tasks/poll/batch/charge_card?count=1&timeout=1000');
  let tasks = [];
  while (tasks.length === 0) tasks = await poll();
  const [{ taskId, workflowInstanceId }] = tasks;
  const result = {
    taskId,
    workflowInstanceId,
    status: 'FAILED',
    reasonForIncompletion,
    outputData: { code: 'do_not_honour' },
  };
  await app.post('/api/tasks', result);
}
