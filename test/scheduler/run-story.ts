/** One use of the run history through the REST API, for the built-in engine and for an attached server alike. */

import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';

const API = '/api/scheduler';
const NEVER = '0 0 0 1 1 *';
const PATIENCE = { interval: 100, timeout: 30_000 };

export async function runStory(app) {
  const name = `story_${randomUUID().slice(0, 8)}`;
  const [task, ownerEmail] = [`${name}_task`, 'owner@example.com'];
  await app.post('/api/metadata/taskdefs', [{ name: task, retryCount: 0, ownerEmail }]);
  const tasks = [{ name: task, taskReferenceName: 'step', type: 'SIMPLE' }];
  await app.put('/api/metadata/workflow', [{ name, version: 1, schemaVersion: 2, ownerEmail, tasks }]);
  const save = (schedule, policy) =>
    app.post(`${API}/schedules`, { name: schedule, cronExpression: NEVER, startWorkflowRequest: { name }, policy });
  const run = (schedule) => app.post(`${API}/schedules/${schedule}/run`);
  const runOf = ({ executionId }) => expect.poll(() => app.get(`${API}/runs/${executionId}`), PATIENCE);
  const work = async (status) => {
    let polled: { taskId: string; workflowInstanceId: string };
    await expect.poll(async () => (polled = await app.get(`/api/tasks/poll/${task}`)), PATIENCE).toBeTruthy();
    const { taskId, workflowInstanceId } = polled;
    await app.post('/api/tasks', { taskId, workflowInstanceId, status, reasonForIncompletion: 'disk full' });
  };

  // A double click starts one run. It fails, and its retry blocks the next.
  await save('a', { overlap: 'skip' });
  const keyed = (path, body) => app.call('POST', `${API}/schedules/a/${path}`, body, { 'Idempotency-Key': 'click' });
  const [{ body: first }, { body: repeat }] = await Promise.all([keyed('run'), keyed('run')]);
  expect(repeat.executionId).toBe(first.executionId);
  expect((await keyed('rerun', { scheduledTime: first.scheduledTime })).status).toBe(409);
  await work('FAILED');
  await runOf(first).toMatchObject({
    outcome: 'failed',
    failedTask: task,
    reason: expect.stringContaining('disk full'),
  });
  expect((await app.get(`${API}/attention`)).results).toMatchObject([{ scheduleName: 'a', problem: 'failed' }]);
  const { workflowId } = await app.get(`${API}/runs/${first.executionId}`);
  await app.post(`/api/workflow/${workflowId}/retry`);
  expect(await run('a')).toMatchObject({ state: 'SKIPPED', reason: 'overlap' });
  await work('FAILED');
  await runOf(first).toMatchObject({ outcome: 'failed' });

  // The outcome outlives the workflow, and a rerun makes the slot up.
  await app.delete(`/api/workflow/${workflowId}/remove`);
  const rerun = await app.post(`${API}/schedules/a/rerun`, { scheduledTime: first.scheduledTime });
  await work('COMPLETED');
  await runOf(rerun).toMatchObject({
    outcome: 'completed',
    scheduledTime: first.scheduledTime,
    endTime: expect.any(Number),
  });
  expect((await app.get(`${API}/runs?outcome=FAILED,%20timed_out`)).results).toMatchObject([{ workflowId, madeUp: 1 }]);
  expect(await app.get(`${API}/schedules/a/stats`)).toMatchObject({ counts: { completed: 1, failed: 1, skipped: 1 } });
  expect(await app.get(`${API}/attention`)).toEqual({ totalHits: 0, results: [] });
  await expect(app.get(`${API}/runs?outcome=faild`)).rejects.toThrow(/400.*did you mean.*failed/);

  // The second of a group waits until a timeout has ended the first.
  const concurrency = { group: 'one', limit: 1 };
  await Promise.all([save('hangs', { concurrency }), save('next', { concurrency })]);
  const [hanging, waiting] = [await run('hangs'), await run('next')];
  expect(waiting).toMatchObject({ state: 'WAITING', reason: 'concurrency' });
  await save('hangs', { concurrency, timeout: '1s' });
  await runOf(hanging).toMatchObject({ outcome: 'timed-out', reason: expect.stringContaining('policy.timeout') });
  await runOf(waiting).toMatchObject({ outcome: 'running' });
  await work('COMPLETED');
}
