/**
 * One pass over finished three-task workflows in Conductor on MySQL and Elasticsearch: with Conductor's default queue
 * of index jobs, and with a longer one.
 */

import { loadavg } from 'node:os';
import { jsonClient } from '../test/support/servers/client.mjs';
import { until } from '../test/support/servers/program.mjs';
import { DEFAULT_STACK, stackMissing, startStack } from '../test/support/servers/stacks.mjs';
import { defineWorkflow } from '../test/support/servers/workload.mjs';
import { eachOf } from './support/each.mjs';
import { withServer } from './support/server.mjs';

const TASKS = ['first', 'second', 'third'].map((name) => ({ name, type: 'NOOP' }));
const CLIENTS = 8;

async function fill(api, count) {
  const hits = async (kind, more = '') =>
    (await api.get(`/api/${kind}/search?size=1&query=${encodeURIComponent(`workflowType="old"${more}`)}`)).totalHits;
  await defineWorkflow(api, 'old', TASKS);
  await eachOf(count, CLIENTS, () => api.post('/api/workflow', { name: 'old' }));
  const isIndexed = async () =>
    (await hits('workflow', ' AND status="COMPLETED"')) === count && (await hits('tasks')) === count * TASKS.length;
  await until('the workflows to be indexed', isIndexed, { timeoutMs: 300_000, everyMs: 500 });
  return async () => (await hits('workflow')) + (await hits('tasks'));
}

async function pass(server) {
  const { id } = await server.post('/api/retention/runs');
  const ended = async () => {
    const report = await server.get(`/api/retention/runs/${id}`);
    return report.state !== 'RUNNING' && report;
  };
  return until('the pass to end', ended, { timeoutMs: 900_000, everyMs: 500 });
}

async function clean(count, queueSize) {
  if (stackMissing(DEFAULT_STACK)) throw new Error(`This benchmark needs ${stackMissing(DEFAULT_STACK)}`);
  const properties = { 'conductor.elasticsearch.asyncWorkerQueueSize': queueSize };
  const { conductor, stop } = await startStack(DEFAULT_STACK, { properties });
  const settings = {
    'conductor.workflow-history-cleanup.enabled': true,
    'conductor.workflow-history-cleanup.cron': '-',
    'conductor.workflow-history-cleanup.retention-days': 0,
    'conductor.workflow-history-cleanup.batch-pause': 0,
    'downbeat.conductor.index-queue-size': queueSize,
  };
  try {
    const countEntries = await fill(jsonClient(conductor.origin), count);
    const report = await withServer({ args: ['--conductor', conductor.url], settings }, pass);
    if (report.deleted !== count) throw new Error(`The pass ended ${report.state} with ${report.deleted} deleted`);
    const perSecond = (1000 * count) / (report.endTime - report.startTime);
    const entriesLeft = await countEntries();
    return {
      workflows: count,
      entriesLeft,
      perSecond,
      hoursForMillion: 1e6 / perSecond / 3600,
      loadAverage: loadavg()[0],
    };
  } finally {
    await stop();
  }
}

export const cases = [100, 5000].map((queueSize) => ({
  name: `attached-cleaner/queue-${queueSize}`,
  runs: 1,
  measure: ({ quick }) => clean(quick ? 100 : 2000, queueSize),
}));
