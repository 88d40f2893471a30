/** A server on a manual clock with a channel of each type, and a job that a test fails or completes as its worker. */

import { expect } from 'vitest';
import { testApp } from '../support/app.js';
import { ManualClock } from '../support/manual-clock.js';
import { pollAdvancing, testChannels } from './receivers.js';

export const START = new ManualClock().now();
export const MINUTE = 60_000;
export const SCHEDULES = '/api/scheduler/schedules';

/** Each name is a workflow of one task, `NAME_task`, which waits for a worker and has no retries. */
export async function defineJobs(api, ...names) {
  const ownerEmail = 'ops@example.com';
  for (const name of names) {
    const task = { name: `${name}_task`, taskReferenceName: 'step', type: 'SIMPLE' };
    await api.post('/api/metadata/taskdefs', [{ name: task.name, retryCount: 0, timeoutSeconds: 0, ownerEmail }]);
    await api.put('/api/metadata/workflow', [{ name, version: 1, schemaVersion: 2, ownerEmail, tasks: [task] }]);
  }
}

/** Ends the job's next task, and answers with its workflow's id. */
export async function work(api, job, status, reasonForIncompletion = 'card declined') {
  let tasks = [];
  const take = async () => {
    tasks = await api.get(`/api/tasks/poll/batch/${job}_task?count=1&timeout=0`);
    return tasks.length;
  };
  await expect.poll(take).toBe(1);
  const [{ taskId, workflowInstanceId }] = tasks;
  await api.post('/api/tasks', { taskId, workflowInstanceId, status, reasonForIncompletion });
  return workflowInstanceId;
}

export const scheduleOf = (name, policy, fields) => ({
  name,
  cronExpression: '0 */10 * * * *',
  startWorkflowRequest: { name: 'job' },
  policy,
  ...fields,
});

export async function alertWorld(store, more = {}) {
  const clock = new ManualClock();
  const channels = await testChannels();
  const settings = { ...channels.settings, ...more };
  const world = {
    ...channels,
    clock,
    app: await testApp({ store, clock, settings }),
    save: (...args) => world.app.post(SCHEDULES, scheduleOf(...args)),
    /** Newest first. Moving the clock raises `clock-stepped`, which is about no schedule and so is left out. */
    alerts: async (query = '') =>
      (await world.app.get(`/api/alerts?${query}`)).results.filter((one) => one.scheduleName),
    hooked: () => channels.hook.accepted.filter((one) => one.scheduleName),
    /** Lets the clock run, for what waits on a rate limit or a retry. */
    soon: (read) => pollAdvancing(clock, read, 200),
    /** Moves to this many minutes after the start, and waits until `name` has a row for that slot. */
    async reach(minutes, name) {
      clock.set(START + minutes * MINUTE);
      const latest = async () =>
        (await world.app.get(`/api/scheduler/runs?schedule=${encodeURIComponent(name)}`)).results[0];
      const isJudged = (row) =>
        row && row.outcome !== 'waiting' && (row.lastSlot ?? row.scheduledTime) === START + minutes * MINUTE;
      if (name) await world.soon(async () => isJudged(await latest())).toBe(true);
    },
    /** Waits until no deadline is due. */
    async deadlinesChecked() {
      const now = clock.now();
      const due = world.app.platform.database.query
        .selectFrom('alert_deadline')
        .selectAll()
        .where('due_time', '<=', now);
      await world.soon(() => due.execute()).toEqual([]);
    },
    async restartAt(minutes, changed = {}) {
      await world.app.stop();
      clock.set(START + minutes * MINUTE);
      world.app = await testApp({
        clock,
        settings: { ...settings, ...changed, 'downbeat.database.url': world.app.databaseUrl },
      });
    },
  };
  await defineJobs(world.app, 'job');
  return world;
}
