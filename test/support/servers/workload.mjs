/** Workflow definitions and schedules in bulk, saved through the API of Downbeat or Conductor. */

import { setTimeout as sleep } from 'node:timers/promises';

const BULK = 1000;

/** Registers a workflow of `tasks` in a row, each `{name, type}` or a SIMPLE task's name. */
export async function defineWorkflow(client, name, tasks) {
  const full = tasks
    .map((task) => (typeof task === 'string' ? { name: task, type: 'SIMPLE' } : task))
    .map((task) => ({ taskReferenceName: task.name, ...task }));
  const ownerEmail = 'owner@example.com';
  const simple = full.filter((task) => task.type === 'SIMPLE').map((task) => ({ name: task.name, ownerEmail }));
  if (simple.length > 0) await client.post('/api/metadata/taskdefs', simple);
  await client.put('/api/metadata/workflow', [{ name, version: 1, schemaVersion: 2, ownerEmail, tasks: full }]);
}

/** Saves `scheduleAt(0)` to `scheduleAt(count - 1)`, a thousand to a call, and throws if any is refused. */
export async function saveSchedules(client, count, scheduleAt) {
  for (let from = 0; from < count; from += BULK) {
    const schedules = Array.from({ length: Math.min(BULK, count - from) }, (_, index) => scheduleAt(from + index));
    const [refused] = Object.entries((await client.post('/api/scheduler/bulk/save', schedules)).bulkErrorResults ?? {});
    if (refused) throw new Error(`Schedule ${refused[0]} was refused: ${refused[1]}`);
  }
}

const formats = new Map();

/** The cron that fires once a day in `zone`, at the second of `time`. */
export function dailyAt(time, zone = 'UTC') {
  if (!formats.has(zone)) formats.set(zone, new Intl.DateTimeFormat('en-GB', { timeZone: zone, timeStyle: 'medium' }));
  return `${formats.get(zone).format(time).split(':').map(Number).toReversed().join(' ')} * * *`;
}

/** The first whole second that is at least `leadMs` away. */
export const secondAfter = (leadMs) => Math.ceil((Date.now() + leadMs) / 1000) * 1000;

export const sleepUntil = (time) => sleep(Math.max(0, time - Date.now()));

/**
 * Saves `schedules` schedules that start a NOOP workflow every second, and catch up unless `fields` says otherwise.
 * Answers what `auditSlots` needs: `from` is a second at which all of them owe a run.
 */
export async function startTicking(client, schedules, fields = {}) {
  const workflow = 'tick';
  await defineWorkflow(client, workflow, [{ name: 'nothing', type: 'NOOP' }]);
  await saveSchedules(client, schedules, (index) => ({
    name: `tick-${index}`,
    cronExpression: '* * * * * *',
    runCatchupScheduleInstances: true,
    startWorkflowRequest: { name: workflow },
    ...fields,
  }));
  return { workflow, schedules, from: secondAfter(100) };
}
