/** Alerts about runs that Conductor executes. */

import { expect, test } from 'vitest';
import { testReceiver } from '../../alerts/receivers.js';
import { defineJobs, SCHEDULES, scheduleOf, work } from '../../alerts/world.js';
import { testApp } from '../../support/app.js';
import { uniqueName } from '../harness.js';

export function alerts(server) {
  test('a run misses its deadline, fails at a named task, and recovers when its slot is run again', async () => {
    const hook = await testReceiver('webhook');
    const app = await testApp({
      settings: { 'downbeat.conductor.url': server.url, 'downbeat.alerts.webhook-url': hook.url },
    });
    const name = uniqueName('job');
    await defineJobs(app, name);
    const slot = Math.ceil(Date.now() / 1000 + 3) * 1000;
    const cronExpression = `@at ${new Date(slot).toISOString().slice(0, 19)}`;
    await app.post(
      SCHEDULES,
      scheduleOf(name, { succeedWithin: '1s' }, { cronExpression, startWorkflowRequest: { name } }),
    );
    await expect
      .poll(() => hook.accepted)
      .toMatchObject([{ type: 'deadline-missed', details: { scheduledTime: slot } }]);

    const workflowId = await work(server.api, name, 'FAILED');
    const details = { workflowId, failedTask: `${name}_task`, reason: expect.stringContaining('card declined') };
    await expect.poll(() => hook.accepted[1]).toMatchObject({ type: 'run-failed', details });
    await app.post(`${SCHEDULES}/${name}/rerun`, { scheduledTime: slot });
    await work(server.api, name, 'COMPLETED');
    await expect.poll(() => hook.accepted[2]?.details.alertTypes.sort()).toEqual(['deadline-missed', 'run-failed']);
  });

  test.each(['FAILED', 'TIMED_OUT'])(
    'a run that ends as %s names the task that ended it, not one that was retried',
    async (status) => {
      const app = await testApp({ settings: { 'downbeat.conductor.url': server.url } });
      const name = uniqueName('job');
      const [first, second] = [`${name}_a_task`, `${name}_b_task`];
      const ownerEmail = 'ops@example.com';
      const timeout = { timeoutSeconds: 1, responseTimeoutSeconds: 1, timeoutPolicy: 'TIME_OUT_WF' };
      await app.post('/api/metadata/taskdefs', [
        { name: first, retryCount: 1, retryDelaySeconds: 0, ownerEmail },
        { name: second, retryCount: 0, ownerEmail, ...(status === 'TIMED_OUT' && timeout) },
      ]);
      const tasks = [first, second].map((task) => ({ name: task, taskReferenceName: `${task}_ref`, type: 'SIMPLE' }));
      await app.put('/api/metadata/workflow', [{ name, version: 1, schemaVersion: 2, ownerEmail, tasks }]);
      await app.post(SCHEDULES, scheduleOf(name, {}, { paused: true, startWorkflowRequest: { name } }));
      const { workflowId } = await app.post(`${SCHEDULES}/${name}/run`);
      await work(server.api, `${name}_a`, 'FAILED');
      await work(server.api, `${name}_a`, 'COMPLETED');
      if (status === 'FAILED') await work(server.api, `${name}_b`, 'FAILED');
      else await expect.poll(() => server.api.get(`/api/tasks/poll/batch/${second}?count=1&timeout=0`)).toHaveLength(1);
      const alerts = async () => {
        await server.api.put(`/api/workflow/decide/${workflowId}`);
        return (await app.get('/api/alerts?type=run-failed')).results;
      };
      await expect.poll(alerts, { interval: 200 }).toMatchObject([{ details: { workflowId, failedTask: second } }]);
    },
  );
}
