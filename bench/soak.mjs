/** Thirty minutes of schedules, workers, alerts and the archiving cleaner together: do memory, handles and the file level off? */

import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratch } from '../test/support/servers/program.mjs';
import { countRows } from '../test/support/servers/sql.mjs';
import { startWebhook } from '../test/support/servers/webhook.mjs';
import { defineWorkflow, saveSchedules, secondAfter } from '../test/support/servers/workload.mjs';
import { median, print } from './support/figures.mjs';
import { withServer } from './support/server.mjs';
import { usageOf } from './support/usage.mjs';
import { defineThreeTasks, leanClient, work } from './support/workers.mjs';

const SCHEDULES = 50;
/** A multiple of three. The time between samples is no multiple of the cleaner's, so they fall all over its cycle. */
const SAMPLES = 63;
/** The slots of the last seconds may still be running at the end. */
const GRACE_MS = 10_000;
const DAY = 86_400_000;

const sizeOf = (path) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

async function sample(server, { url }, lengthMs) {
  const samples = [];
  while (samples.length < SAMPLES) {
    await sleep(lengthMs / SAMPLES);
    const { memoryMb, handles } = usageOf(server.pid);
    const [databaseMb, walMb] = [sizeOf(url) / 1e6, sizeOf(`${url}-wal`) / 1e6];
    samples.push({ memoryMb, handles, fileMb: databaseMb + walMb, databaseMb, walMb });
    if (samples.length % 7 === 0) print(`  ${samples.length}/${SAMPLES}`, samples.at(-1));
  }
  return samples;
}

/** The median of each measure in the second and in the last third. The first third is for filling up. */
function levelsOf(samples) {
  const thirds = { Middle: samples.slice(SAMPLES / 3, -SAMPLES / 3), Last: samples.slice(-SAMPLES / 3) };
  const levels = Object.keys(samples[0]).flatMap((measure) =>
    Object.entries(thirds).map(([third, some]) => [measure + third, median(some.map((one) => one[measure]))]),
  );
  return Object.fromEntries(levels);
}

/** Half of the schedules share a concurrency group, and a few more always fail. Answers a second at which all owe a run. */
async function saveLoad(server) {
  const slotOf = { schedule: '${workflow.input._startedByScheduler}', slot: '${workflow.input.scheduledTime}' };
  await defineThreeTasks(server, { inputParameters: slotOf });
  const fail = { name: 'fail', type: 'TERMINATE', inputParameters: { terminationStatus: 'FAILED' } };
  await defineWorkflow(server, 'failing', [fail]);
  const everySecond = (name, policy) => (index) => ({
    name: `${name}-${index}`,
    cronExpression: '* * * * * *',
    runCatchupScheduleInstances: true,
    policy: policy?.(index),
    startWorkflowRequest: { name },
  });
  const policy = (index) => ({ succeedWithin: '1m', ...(index % 2 && { concurrency: { group: 'half', limit: 10 } }) });
  await saveSchedules(server, SCHEDULES, everySecond('three', policy));
  await saveSchedules(server, SCHEDULES / 10, everySecond('failing'));
  return secondAfter(100);
}

/** The history is pruned and the workflows are deleted, so the metrics tell how many runs failed. */
async function auditAlerts(server, webhook) {
  await server.get('/api/scheduler/admin/pause');
  await sleep(3000);
  const failures = Number(/runs_total\{outcome="failed"\} (\d+)/.exec(await server.get('/metrics'))[1]);
  return { failures, failuresWithoutAlert: Math.abs(failures - (await webhook.failuresAlerted(server))) };
}

async function soakOn(server, database, webhook, lengthMs) {
  const from = await saveLoad(server);
  const to = from + lengthMs - GRACE_MS;
  const client = leanClient(server.url);
  const ran = new Set();
  let [isOver, completed] = [false, 0];
  const sampling = sample(server, database, lengthMs).finally(() => {
    isOver = true;
  });
  const noteRun = (_, { schedule, slot }) => {
    if (slot < from || slot >= to) return;
    ran.add(`${schedule} ${slot}`);
    completed++;
  };
  const [samples] = await Promise.all([sampling, work(client, () => !isOver, noteRun)]);
  await client.close();

  const stored = await countRows(database.url, 'workflow');
  if (stored >= completed) throw new Error(`The cleaner left ${stored} workflows, and ${completed} were completed`);
  const slots = (SCHEDULES * (to - from)) / 1000;
  return {
    ...{ slots, lost: slots - ran.size, doubled: completed - ran.size, stored },
    ...(await auditAlerts(server, webhook)),
    errorsLogged: server.logs().filter(({ level }) => level === 'error').length,
    ...levelsOf(samples),
  };
}

export const cases = [
  {
    name: 'soak',
    runs: 1,
    onRequest: true,
    async measure({ quick }) {
      const lengthMs = quick ? 60_000 : 1_800_000;
      const days = (lengthMs / 30 / DAY).toFixed(8);
      const [webhook, archive] = [await startWebhook(), scratch('archive')];
      const settings = {
        'conductor.workflow-history-cleanup.enabled': true,
        'conductor.workflow-history-cleanup.cron': quick ? '*/2 * * * * *' : '*/20 * * * * *',
        'conductor.workflow-history-cleanup.retention-days': days,
        'conductor.workflow-history-cleanup.archive-directory': archive.path,
        'downbeat.alerts.webhook-url': webhook.url,
        // By default the audit grows for a year, and this history for three hours.
        'conductor.workflow-history-cleanup.audit-retention-days': days,
        'downbeat.history.max-rows': 300,
      };
      try {
        return await withServer({ settings }, (server, database) => soakOn(server, database, webhook, lengthMs));
      } finally {
        await webhook.stop();
        archive.remove();
      }
    },
  },
];
