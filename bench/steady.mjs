/** Steady load: 2,000 every-second schedules with NOOP workflows for five minutes, while their records are pruned. */

import { auditSlots, runsOf } from '../test/support/servers/runs.mjs';
import { countRows, withSql } from '../test/support/servers/sql.mjs';
import { sleepUntil, startTicking } from '../test/support/servers/workload.mjs';
import { percentile } from './support/figures.mjs';
import { STORES, withServer } from './support/server.mjs';
import { cpuPercentDuring, usageOf } from './support/usage.mjs';

const GRACE_MS = 3000;

async function latenessBetween(url, workflow, from, to) {
  const runs = await withSql(url, (sql) =>
    sql.rows(
      `SELECT slot, start_time - slot AS late FROM ${runsOf(sql, workflow)} WHERE slot BETWEEN ${from} AND ${to}`,
    ),
  );
  const at = (fraction, some = runs) =>
    percentile(
      some.map(({ late }) => late),
      fraction,
    );
  const fifth = (to - from) / 5;
  return {
    p50Ms: at(0.5),
    p99Ms: at(0.99),
    firstP99Ms: at(
      0.99,
      runs.filter(({ slot }) => slot <= from + fifth),
    ),
    lastP99Ms: at(
      0.99,
      runs.filter(({ slot }) => slot >= to - fifth),
    ),
  };
}

async function steadyOn(server, { url }, schedules, seconds) {
  const owed = await startTicking(server, schedules, { runCatchupScheduleInstances: false });
  const to = owed.from + (seconds - 1) * 1000;
  const cpuPercent = await cpuPercentDuring(server.pid, () => sleepUntil(to + GRACE_MS));
  const { peakMemoryMb } = usageOf(server.pid);
  await server.stop();
  return {
    ...(await auditSlots(url, { ...owed, to })),
    ...(await latenessBetween(url, owed.workflow, owed.from, to)),
    outcomesRecorded: await countRows(
      url,
      `schedule_history WHERE state = 'completed' AND slot BETWEEN ${owed.from} AND ${to}`,
    ),
    recordsLeft: await countRows(url, 'workflow_schedule_execution'),
    cpuPercent,
    peakMemoryMb,
  };
}

export const cases = STORES.map((store) => ({
  name: `steady/${store}`,
  runs: 1,
  measure: ({ quick }) =>
    withServer({ store }, (server, database) => steadyOn(server, database, ...(quick ? [100, 5] : [2000, 300]))),
}));
