/**
 * A herd on Conductor with PostgreSQL, started by an attached Downbeat and by Conductor's own tuned scheduler.
 * Both get the same server: freshly started, with the same settings, and warmed by the same workflows.
 */

import { setTimeout as sleep } from 'node:timers/promises';
import { jsonClient } from '../test/support/servers/client.mjs';
import { conductorMissing, startConductor } from '../test/support/servers/conductor.mjs';
import { dailyAt, defineWorkflow, saveSchedules, secondAfter } from '../test/support/servers/workload.mjs';
import { eachOf } from './support/each.mjs';
import { timed } from './support/figures.mjs';
import { LeadTooShort, withLead } from './support/lead.mjs';
import { withDatabase, withServer } from './support/server.mjs';

const HERD = 1000;
const CLIENTS = 8;
const CALM_MS = 2000;
const LONGEST_HERD_MS = 300_000;

const TUNED = {
  'conductor.scheduler.polling-thread-count': 8,
  'conductor.scheduler.poll-batch-size': 50,
  'conductor.scheduler.polling-interval': 50,
  'conductor.scheduler.max-schedule-jitter-ms': 0,
  'conductor.scheduler.initial-delay-ms': 0,
  'spring.datasource.hikari.maximum-pool-size': 30,
};

function withConductor(count, work) {
  if (conductorMissing) throw new Error(`This benchmark needs ${conductorMissing}`);
  return withDatabase({ store: 'postgres' }, async ({ url: postgresUrl }) => {
    const conductor = await startConductor({ postgresUrl, properties: TUNED, jvm: [] });
    try {
      const api = jsonClient(conductor.origin);
      await defineWorkflow(api, 'herd', ['herd_task']);
      await defineWorkflow(api, 'warm_up', ['warm_up_task']);
      await eachOf(count, CLIENTS, () => api.post('/api/workflow', { name: 'warm_up' }));
      return await work({ ...conductor, ...api, apiUrl: conductor.url });
    } finally {
      await conductor.stop();
    }
  });
}

const tasksIn = async (conductor) => (await conductor.get('/api/tasks/queue/sizes?taskType=herd_task')).herd_task ?? 0;

/** Answers with how many runs began before the slot, and throws unless each schedule has one run. */
async function auditRuns(conductor, count, slot) {
  await sleep(CALM_MS);
  const { results } = await conductor.get(`/api/workflow/search?size=${2 * count}&query=workflowType%3Dherd`);
  const customers = new Set(results.map(({ input }) => /customer=(\d+)/.exec(input)[1])).size;
  const early = results.filter(({ startTime }) => Date.parse(startTime) < slot).length;
  if (results.length !== count || customers !== count) {
    throw new Error(`${count} schedules gave ${results.length} runs for ${customers} customers`);
  }
  return early;
}

async function herd(conductor, save, count, leadMs) {
  const slot = secondAfter(leadMs);
  const scheduleAt = (index) => ({
    name: `herd-${index}`,
    cronExpression: dailyAt(slot),
    zoneId: 'UTC',
    startWorkflowRequest: { name: 'herd', version: 1, input: { customer: index } },
  });
  const createMs = await timed(() => save(scheduleAt));
  if (Date.now() > slot - CALM_MS) throw new LeadTooShort();
  await sleep(slot - Date.now());
  while ((await tasksIn(conductor)) < count) {
    if (Date.now() > slot + LONGEST_HERD_MS) throw new Error(`Only ${await tasksIn(conductor)} of ${count} tasks came`);
    await sleep(100);
  }
  const lastMs = Date.now() - slot;
  return { createMs, lastMs, startedEarly: await auditRuns(conductor, count, slot) };
}

/** Conductor's own scheduler begins a little before the slot, which is only counted. Downbeat may not. */
const throughDownbeat = (conductor, count, leadMs) =>
  withServer({ args: ['--conductor', conductor.apiUrl] }, async (downbeat) => {
    const figures = await herd(conductor, (scheduleAt) => saveSchedules(downbeat, count, scheduleAt), count, leadMs);
    if (figures.startedEarly > 0) throw new Error(`${figures.startedEarly} runs began before their slot`);
    return figures;
  });

function throughConductor(conductor, count, leadMs) {
  const save = (scheduleAt) =>
    eachOf(count, CLIENTS, (index) => conductor.post('/api/scheduler/schedules', scheduleAt(index)));
  return herd(conductor, save, count, leadMs);
}

const attachedCase = (name, guessMs, through) => ({
  name,
  group: 'attached herd against the scheduler of Conductor',
  runs: 5,
  measure({ quick }) {
    const count = quick ? HERD / 10 : HERD;
    return withLead({ key: name, count, guessMs, marginMs: 2 * CALM_MS }, (leadMs) =>
      withConductor(count, (conductor) => through(conductor, count, leadMs)),
    );
  },
});

export const cases = [
  attachedCase('conductor-scheduler/downbeat', 1, throughDownbeat),
  attachedCase('conductor-scheduler/conductor', 10, throughConductor),
];
