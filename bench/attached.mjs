/**
 * A herd on Conductor with MySQL and Elasticsearch, started by an attached Downbeat that follows the outcomes, and by a
 * bare client that only posts the same starts. They take turns on one warmed server.
 */

import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../test/support/servers/program.mjs';
import { dailyAt, defineWorkflow, saveSchedules, secondAfter, sleepUntil } from '../test/support/servers/workload.mjs';
import { eachOf } from './support/each.mjs';
import { withServer } from './support/server.mjs';
import { sharedStack } from './support/stack.mjs';
import { leanClient } from './support/workers.mjs';

const HERD = 1000;
/** As many requests at once as Downbeat sends by default. */
const CLIENTS = 16;
const LEAD_MS = 4000;
const WAITING = { timeoutMs: 90_000, everyMs: 100 };

let herds = 0;

/** Has `start(name, slot)` start `count` workflows at the slot, and answers when all their tasks are in the queue. */
async function herd(conductor, count, start) {
  const name = `herd_${++herds}`;
  await defineWorkflow(conductor, name, [name]);
  const queued = async () => (await conductor.get(`/api/tasks/queue/sizes?taskType=${name}`))[name] ?? 0;
  const slot = secondAfter(LEAD_MS);
  const watch = async () => {
    await sleepUntil(slot - 100);
    if ((await queued()) > 0) throw new Error('Runs began before their slot');
    await until(`${count} tasks`, async () => (await queued()) >= count, WAITING).catch(async (error) => {
      throw new Error(`${error.message}; ${await queued()} came`);
    });
    return Date.now() - slot;
  };
  const [lastMs] = await Promise.all([watch(), start(name, slot)]);
  await sleep(1000);
  if ((await queued()) !== count) throw new Error(`${count} starts gave ${await queued()} tasks`);
  // Conductor would go on evaluating running workflows, and slow the next herd down.
  const running = await conductor.get(`/api/workflow/running/${name}`);
  await conductor.post('/api/workflow/bulk/terminate', running);
  return { lastMs };
}

const throughBareClient = (conductor, count, clients = CLIENTS) =>
  herd(conductor, count, async (name, slot) => {
    const { send, close } = leanClient(conductor.url);
    await sleepUntil(slot);
    await eachOf(count, clients, (customer) => {
      const injected = { _startedByScheduler: `herd-${customer}`, _scheduledTime: slot, _executedTime: slot };
      const input = { customer, ...injected, _executionId: randomUUID(), scheduledTime: slot };
      return send('POST', '/api/workflow', { name, version: 1, input });
    });
    await close();
  });

const throughDownbeat = (conductor, count) =>
  withServer({ args: ['--conductor', conductor.apiUrl] }, async (downbeat) => {
    const figures = await herd(conductor, count, (name, slot) =>
      saveSchedules(downbeat, count, (customer) => ({
        name: `herd-${customer}`,
        cronExpression: dailyAt(slot),
        startWorkflowRequest: { name, version: 1, input: { customer } },
      })),
    );
    const ended = Date.now();
    const isFollowed = async () =>
      (await downbeat.get(`/api/scheduler/runs?outcome=terminated&size=${count}`)).results.length === count;
    await until('the outcomes', isFollowed, { ...WAITING, everyMs: 500 });
    return { ...figures, outcomesMs: Date.now() - ended };
  });

/** The first starts go one at a time, because simultaneous ones deadlock in MySQL while Conductor's tables are empty. */
async function warmUp(conductor) {
  await throughBareClient(conductor, 50, 1);
  await throughBareClient(conductor, HERD);
}

const stack = sharedStack({ prepare: warmUp });

export const cases = Object.entries({ downbeat: throughDownbeat, bare: throughBareClient }).map(([name, through]) => ({
  name: `attached/${name}`,
  group: 'attached herd',
  runs: 3,
  measure: async ({ quick }) => through(await stack.get(), quick ? HERD / 10 : HERD),
  end: stack.end,
}));
