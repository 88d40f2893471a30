/** Thirty minutes of schedules, workers and the cleaner together: do memory, handles and the file level off? */

import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { countRows } from '../test/support/servers/sql.mjs';
import { saveSchedules } from '../test/support/servers/workload.mjs';
import { median, print } from './support/figures.mjs';
import { withServer } from './support/server.mjs';
import { usageOf } from './support/usage.mjs';
import { defineThreeTasks, leanClient, work } from './support/workers.mjs';

const SCHEDULES = 50;
/** A multiple of three. The time between samples is no multiple of the cleaner's, so they fall all over its cycle. */
const SAMPLES = 63;
const DAY = 86_400_000;

const sizeOf = (path) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

async function sample(server, { url }, lengthMs) {
  const samples = [];
  while (samples.length < SAMPLES) {
    await sleep(lengthMs / SAMPLES);
    const { memoryMb, handles } = usageOf(server.pid);
    samples.push({ memoryMb, handles, fileMb: (sizeOf(url) + sizeOf(`${url}-wal`)) / 1e6 });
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

async function soakOn(server, database, lengthMs) {
  await defineThreeTasks(server);
  const everySecond = { cronExpression: '* * * * * *', startWorkflowRequest: { name: 'three' } };
  await saveSchedules(server, SCHEDULES, (index) => ({ name: `soak-${index}`, ...everySecond }));

  const client = leanClient(server.url);
  let [isOver, completed] = [false, 0];
  const sampling = sample(server, database, lengthMs).finally(() => {
    isOver = true;
  });
  const [samples] = await Promise.all([
    sampling,
    work(
      client,
      () => !isOver,
      () => completed++,
    ),
  ]);
  await client.close();

  const stored = await countRows(database.url, 'workflow');
  if (stored >= completed) throw new Error(`The cleaner left ${stored} workflows, and ${completed} were completed`);
  const errorsLogged = server.logs().filter(({ level }) => level === 'error').length;
  return { completed, stored, errorsLogged, ...levelsOf(samples) };
}

export const cases = [
  {
    name: 'soak',
    runs: 1,
    onRequest: true,
    measure({ quick }) {
      const lengthMs = quick ? 15_000 : 1_800_000;
      const days = (lengthMs / 30 / DAY).toFixed(8);
      const settings = {
        'conductor.workflow-history-cleanup.enabled': true,
        'conductor.workflow-history-cleanup.cron': quick ? '*/2 * * * * *' : '*/20 * * * * *',
        'conductor.workflow-history-cleanup.retention-days': days,
        // By default the audit grows for a year.
        'conductor.workflow-history-cleanup.audit-retention-days': days,
      };
      return withServer({ settings }, (server, database) => soakOn(server, database, lengthMs));
    },
  },
];
