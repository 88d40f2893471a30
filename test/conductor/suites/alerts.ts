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
}
