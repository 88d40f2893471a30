/**
 * One pass over a backlog of expired three-task workflows, beside an every-second schedule: the rate, memory over time,
 * and how late a waiting worker gets the schedule's tasks.
 * The archive cases do the same with a folder, or with SeaweedFS on this machine.
 */

import { setTimeout as sleep } from 'node:timers/promises';
import { verifiedCopies } from '../test/support/servers/archive.mjs';
import { scratch } from '../test/support/servers/program.mjs';
import { hasS3, S3_ENV, startS3 } from '../test/support/servers/s3.mjs';
import { countRows, withSql } from '../test/support/servers/sql.mjs';
import { defineWorkflow } from '../test/support/servers/workload.mjs';
import { percentile } from './support/figures.mjs';
import { oldWorkflows } from './support/fixtures.mjs';
import { STORES, withServer } from './support/server.mjs';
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

/** Tables and indexes together. */
async function auditBytes({ store, url }) {
  const sqlite = `SELECT sum(pgsize) AS bytes FROM dbstat WHERE name LIKE 'retention_audit%'`;
  const postgres = `SELECT pg_total_relation_size('retention_audit') + pg_total_relation_size('retention_audit_group') AS bytes`;
  const [{ bytes }] = await withSql(url, (sql) => sql.rows(store === 'sqlite' ? sqlite : postgres));
  return Number(bytes);
}

async function cleanIntoArchive(kind, store, size) {
  const key = (name) => `conductor.workflow-history-cleanup.archive-${name}`;
  if (kind === 'none') return clean(store, size);
  if (kind === 'folder') {
    const folder = scratch('archive');
    return clean(store, size, { settings: { [key('directory')]: folder.path } }).finally(folder.remove);
  }
  const s3 = await startS3();
  // SeaweedFS holds its second write until 15 s after its start.
  await s3.put();
  const bucket = { [key('url')]: `s3://${s3.bucket}/bench`, [key('endpoint')]: s3.url };
  return clean(store, size, { settings: bucket, env: S3_ENV }).finally(s3.stop);
}

async function clean(store, size, archive) {
  const template = await oldWorkflows(store, size, 3);
  return withServer(
    { store, template, env: archive?.env, settings: { ...settings, ...archive?.settings } },
    async (server, database) => {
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
      if (archive && (await verifiedCopies(server)) !== size) throw new Error('The archive lacks some workflows');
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
        auditBytesEach: (await auditBytes(database)) / size,
        slots: late.length,
        lateP50Ms: percentile(late, 0.5),
        lateWorstMs: percentile(late, 1),
      };
    },
  );
}

export const cases = STORES.flatMap((store) => [
  { name: `cleaner/${store}`, runs: 1, measure: ({ quick }) => clean(store, quick ? 5000 : 1_000_000) },
  ...['none', 'folder', ...(hasS3 ? ['s3'] : [])].map((kind) => ({
    name: `archive/${kind}/${store}`,
    group: 'archive',
    runs: 3,
    measure: ({ quick }) => cleanIntoArchive(kind, store, quick ? 5000 : 50_000),
  })),
]);
