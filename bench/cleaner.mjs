/**
 * One pass over a backlog of expired three-task workflows, beside an every-second schedule: the rate, memory over time,
 * and how late a waiting worker gets the schedule's tasks. For another size: `node bench/cleaner.mjs SIZE [STORE]`.
 */

import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { countRows } from '../test/support/servers/sql.mjs';
import { defineWorkflow } from '../test/support/servers/workload.mjs';
import { percentile, print } from './support/figures.mjs';
import { oldWorkflows } from './support/fixtures.mjs';
import { STORES, stopSharedPostgres, withServer } from './support/server.mjs';
import { usageOf } from './support/usage.mjs';

const settings = {
  'conductor.workflow-history-cleanup.enabled': true,
  'conductor.workflow-history-cleanup.cron': '0 0 0 29 2 MON',
  'conductor.workflow-history-cleanup.retention-days': 0.01,
  'conductor.workflow-history-cleanup.batch-pause': 0,
  'conductor.workflow-history-cleanup.max-iterations-per-day': 1_000_000,
};

/** Answers with a function that ends the watch, and gives the lateness of each slot since the first. */
async function watchSchedule(server) {
  const task = { name: 'tick', type: 'SIMPLE', inputParameters: { slot: '${workflow.input.scheduledTime}' } };
  await defineWorkflow(server, 'lone', [task]);
  const schedule = { name: 'lone', cronExpression: '* * * * * *', startWorkflowRequest: { name: 'lone' } };
  await server.post('/api/scheduler/schedules', schedule);
  const nextSlot = async () => {
    const [polled] = await server.get('/api/tasks/poll/batch/tick?count=1&timeout=30000');
    if (!polled) throw new Error('No task came in thirty seconds');
    return polled.inputData.slot;
  };
  let slot = await nextSlot();
  let until = Number.POSITIVE_INFINITY;
  const late = [];
  const watching = (async () => {
    // Going by the slot that was due, a skipped one counts as late.
    for (; slot < until; slot += 1000) late.push(await nextSlot().then(() => Date.now() - slot - 1000));
  })();
  watching.catch(() => {});
  return () => {
    until = Date.now();
    return watching.then(() => late);
  };
}

/** Answers with the final report, and the memory that was in use at each look. */
async function followPass(server) {
  let report = await server.post('/api/retention/runs');
  const samples = [];
  while (report.state === 'RUNNING') {
    await sleep(250);
    report = await server.get(`/api/retention/runs/${report.id}`);
    samples.push({ deleted: report.deleted, memoryMb: usageOf(server.pid).memoryMb });
  }
  return { report, samples };
}

async function clean(store, size) {
  const template = await oldWorkflows(store, size, 3);
  return withServer({ store, template, settings }, async (server, database) => {
    const endWatch = await watchSchedule(server);
    const cpuBefore = usageOf(server.pid).cpuMs;
    const { report, samples } = await followPass(server);
    const { cpuMs, peakMemoryMb } = usageOf(server.pid);
    const late = await endWatch();
    const left = await countRows(database.url, "workflow WHERE name = 'old'");
    if (report.state !== 'COMPLETED' || report.deleted !== size || left > 0) {
      throw new Error(
        `The pass ended ${report.state} with ${report.deleted} deleted and ${left} left: ${report.error}`,
      );
    }
    // Garbage collection swings single samples by a third, so each quarter of the pass gives its median.
    const memoryAt = (percent) => {
      const upTo = (share) => samples.findIndex(({ deleted }) => deleted >= (size * share) / 100);
      return percentile(
        samples.slice(upTo(percent - 25), upTo(percent) + 1).map(({ memoryMb }) => memoryMb),
        0.5,
      );
    };
    const passMs = report.endTime - report.startTime;
    return {
      workflows: size,
      passMs,
      perSecond: (1000 * size) / passMs,
      serverCpuMs: cpuMs - cpuBefore,
      ...Object.fromEntries([25, 50, 75, 100].map((percent) => [`memoryAt${percent}Mb`, memoryAt(percent)])),
      peakMemoryMb,
      slots: late.length,
      lateP50Ms: percentile(late, 0.5),
      lateWorstMs: percentile(late, 1),
    };
  });
}

export const cases = STORES.map((store) => ({
  name: `cleaner/${store}`,
  runs: 1,
  measure: ({ quick }) => clean(store, quick ? 5000 : 1_000_000),
}));

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [size = '1000000', ...stores] = process.argv.slice(2);
  if (!/^[1-9]\d*$/.test(size) || !stores.every((store) => STORES.includes(store))) {
    console.error(`Usage: node bench/cleaner.mjs [SIZE] [${STORES.join('|')}]`);
    process.exit(2);
  }
  try {
    for (const store of stores.length > 0 ? stores : STORES)
      print(`cleaner/${store}`, await clean(store, Number(size)));
  } finally {
    await stopSharedPostgres();
  }
}
