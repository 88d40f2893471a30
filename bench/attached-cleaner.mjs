/**
 * Deleting finished three-task workflows from Conductor on MySQL and Elasticsearch: by the cleaner, and by a bare client
 * at the fastest pace that leaves nothing in the index. With Conductor's default queue of index jobs, and a longer one.
 */

import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../test/support/servers/program.mjs';
import { defineWorkflow, sleepUntil } from '../test/support/servers/workload.mjs';
import { eachOf } from './support/each.mjs';
import { timed } from './support/figures.mjs';
import { withServer } from './support/server.mjs';
import { sharedStack } from './support/stack.mjs';
import { leanClient } from './support/workers.mjs';

const TASKS = ['first', 'second', 'third'].map((name) => ({ name, type: 'NOOP' }));
const CLIENTS = 8;
/** After the bare client has overflowed the queue, it tries again at this share of its rate. */
const SLOWER = 0.8;

let fills = 0;

/** Answers the ids, and `countEntries()` for what the index holds of them. */
async function fill(conductor, count) {
  const [name, ids] = [`old_${++fills}`, []];
  const hits = async (kind) => {
    const query = encodeURIComponent(`workflowType="${name}"`);
    return (await conductor.get(`/api/${kind}/search?size=1&query=${query}`)).totalHits;
  };
  await defineWorkflow(conductor, name, TASKS);
  // One at a time, because simultaneous starts sometimes deadlock in MySQL.
  while (ids.length < count) ids.push(await conductor.post('/api/workflow', { name }));
  const isIndexed = async () => (await hits('workflow')) === count;
  await until('the workflows to be indexed', isIndexed, { timeoutMs: 300_000, everyMs: 500 });
  const countEntries = async () => (await hits('workflow')) + (await hits('tasks'));
  // Conductor does not index every task, so there is no number to wait for.
  await onceSteady(countEntries);
  return { ids, countEntries };
}

async function onceSteady(countEntries) {
  let [entries, before] = [await countEntries()];
  while (entries > 0 && entries !== before) [before, entries] = [entries, await sleep(2000).then(countEntries)];
  return entries;
}

async function pass(server) {
  const { id } = await server.post('/api/retention/runs');
  const ended = async () => {
    const report = await server.get(`/api/retention/runs/${id}`);
    return report.state !== 'RUNNING' && report;
  };
  return until('the pass to end', ended, { timeoutMs: 900_000, everyMs: 500 });
}

async function throughDownbeat(conductor, count, queueSize) {
  const settings = {
    'conductor.workflow-history-cleanup.enabled': true,
    'conductor.workflow-history-cleanup.cron': '-',
    'conductor.workflow-history-cleanup.retention-days': 0,
    'conductor.workflow-history-cleanup.batch-pause': 0,
    'downbeat.conductor.index-queue-size': queueSize,
  };
  const { countEntries } = await fill(conductor, count);
  const report = await withServer({ args: ['--conductor', conductor.apiUrl], settings }, pass);
  if (report.deleted !== count) throw new Error(`The pass ended ${report.state} with ${report.deleted} deleted`);
  const perSecond = (1000 * count) / (report.endTime - report.startTime);
  return { workflows: count, entriesLeft: await countEntries(), perSecond, hoursForMillion: 1e6 / perSecond / 3600 };
}

async function throughBareClient(conductor, count) {
  for (let [limit, attempts] = [Number.POSITIVE_INFINITY, 1]; ; attempts++) {
    const { ids, countEntries } = await fill(conductor, count);
    const { send, close } = leanClient(conductor.url);
    const began = Date.now();
    const remove = async (index) => {
      await sleepUntil(began + (1000 * index) / limit);
      await send('DELETE', `/api/workflow/${ids[index]}/remove?archiveWorkflow=false`);
    };
    const perSecond = (1000 * count) / (await timed(() => eachOf(count, CLIENTS, remove)));
    await close();
    if ((await onceSteady(countEntries)) === 0) return { workflows: count, perSecond, attempts };
    limit = SLOWER * perSecond;
  }
}

export const cases = [100, 5000].flatMap((queueSize) => {
  const stack = sharedStack({ properties: { 'conductor.elasticsearch.asyncWorkerQueueSize': queueSize } });
  return Object.entries({ downbeat: throughDownbeat, bare: throughBareClient }).map(([name, through]) => ({
    name: `attached-cleaner/queue-${queueSize}/${name}`,
    group: `attached cleaner with a queue of ${queueSize}`,
    runs: 3,
    measure: async ({ quick }) => through(await stack.get(), quick ? 100 : 500, queueSize),
    end: stack.end,
  }));
});
