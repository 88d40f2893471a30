/** Large data beside firing: the lists of a long run history, a herd with large inputs, and a full record table. */

import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../test/support/servers/program.mjs';
import { withSql } from '../test/support/servers/sql.mjs';
import { dailyAt, defineWorkflow, secondAfter, sleepUntil, startTicking } from '../test/support/servers/workload.mjs';
import { median, timed } from './support/figures.mjs';
import { idleName, idleSchedules } from './support/fixtures.mjs';
import { STORES, withDatabase, withServer } from './support/server.mjs';
import { usageOf } from './support/usage.mjs';

const API = '/api/scheduler';
const DAY = 86_400_000;
const nodeFlags = ['--max-old-space-size=512'];

const series = (count) =>
  `WITH RECURSIVE series(n) AS (SELECT CAST(0 AS BIGINT) UNION ALL SELECT n + 1 FROM series WHERE n + 1 < ${count})`;
const hex = (store, number) => (store === 'sqlite' ? `printf('%012x', ${number})` : `lpad(to_hex(${number}), 12, '0')`);
/** Shaped as real ones are, beginning with the slot. */
const idOf = (store, slot) =>
  `substr(${hex(store, slot)}, 1, 8) || '-' || substr(${hex(store, slot)}, 9) || '-7000-8000-' || ${hex(store, 'n')}`;

function load({ store, url }, statements) {
  return withSql(url, async (sql) => {
    await sql.rows(store === 'sqlite' ? 'PRAGMA synchronous = OFF' : 'SET synchronous_commit = off');
    if (store === 'sqlite') await sql.rows('PRAGMA cache_size = -500000');
    for (const statement of statements) await sql.rows(statement);
    if (store === 'postgres') await sql.rows('VACUUM ANALYZE');
  });
}

/** Fifty daily runs for each schedule, of which one in 47 failed, and 10,000 more for the first schedule. */
function fillHistory(database, schedules) {
  const rows = (count, slot, schedule) => `${series(count)}
    INSERT INTO schedule_history (execution_id, org_id, schedule_name, incarnation, slot, created_time, origin, state,
      workflow_name, workflow_id, zone_id, start_time, end_time)
    SELECT ${idOf(database.store, slot)}, 'default', 'idle-' || (10000000 + ${schedule}),
      (SELECT incarnation FROM workflow_schedule LIMIT 1), ${slot}, ${slot}, 'cron',
      CASE WHEN n % 47 = 0 THEN 'failed' ELSE 'completed' END, 'flow-' || (${schedule} % 500),
      ${idOf(database.store, slot)}, 'UTC', ${slot}, ${slot} + 1000 + n % 9000 FROM series`;
  const first = Date.now() - 50 * DAY;
  const tags = (key, every) => `INSERT INTO schedule_tag (org_id, schedule_name, position, tag_key, tag_value)
    SELECT org_id, schedule_name, ${every}, '${key}', 'data' FROM workflow_schedule
    WHERE CAST(substr(schedule_name, 6) AS BIGINT) % ${every} = 0`;
  return load(database, [
    rows(50 * schedules, `(${first} + n * ${Math.floor((50 * DAY) / (50 * schedules))})`, `(n % ${schedules})`),
    rows(9900, `(${first} + 1 + n * 400000)`, '0'),
    ...Object.entries({ few: 500, some: 400, many: 10 }).map(([key, every]) => tags(key, every)),
    `INSERT INTO schedule_problem (org_id, schedule_name, problem, since, execution_id)
      SELECT org_id, schedule_name, 'failed', max(slot), max(execution_id) FROM schedule_history
      WHERE org_id = 'default' AND state = 'failed' AND slot > ${Date.now() - DAY} GROUP BY org_id, schedule_name`,
  ]);
}

async function timeLists(server) {
  const [long, middle] = [idleName(0), Date.now() - 25 * DAY];
  const { next } = await server.get(`${API}/runs?to=${middle}`);
  const paths = {
    runs: 'runs',
    laterPage: `runs?after=${next}`,
    failed: `runs?outcome=failed,timed-out&from=${Date.now() - DAY / 2}`,
    noneFound: 'runs?outcome=unknown',
    byWorkflow: 'runs?workflowName=flow-7&outcome=failed',
    fewTagged: 'runs?tag=few:data',
    someTagged: 'runs?tag=some:data',
    someTaggedFailed: 'runs?tag=some:data&outcome=failed',
    manyTagged: 'runs?tag=many:data&outcome=failed',
    ofSchedule: `runs?schedule=${long}&outcome=terminated`,
    executions: `schedules/${long}/executions`,
    stats: `schedules/${long}/stats`,
    attention: 'attention',
    overview: 'overview?summary=true',
  };
  const figures = {};
  for (const [name, path] of Object.entries(paths)) {
    const times = [];
    while (times.length < 5) times.push(await timed(() => server.get(`${API}/${path}`)));
    figures[`${name}Ms`] = median(times);
  }
  return { slowestMs: Math.max(...Object.values(figures)), ...figures };
}

/** Of the every-second schedule `tick-0`, from `from` until now. */
async function punctuality(server, from) {
  const to = secondAfter(0);
  await sleepUntil(to + 1500);
  const { results } = await server.get(`${API}/runs?schedule=tick-0&from=${from}&to=${to}&size=1000`);
  const runs = results.filter(({ outcome }) => outcome === 'completed');
  const worstLateMs = Math.max(...runs.map(({ endTime, scheduledTime }) => endTime - scheduledTime));
  return {
    slots: (to - from) / 1000 + 1,
    ran: runs.length,
    worstLateMs,
    peakMemoryMb: usageOf(server.pid).peakMemoryMb,
  };
}

async function largeInputs(server, count) {
  await defineWorkflow(server, 'large', ['large_task']);
  const slot = secondAfter(10_000 + 150 * count);
  for (let index = 0; index < count; index++) {
    const startWorkflowRequest = { name: 'large', input: { text: 'x'.repeat(2 ** 20) } };
    await server.post(`${API}/schedules`, {
      name: `large-${index}`,
      cronExpression: dailyAt(slot),
      startWorkflowRequest,
    });
  }
  if (Date.now() > slot - 1000) throw new Error('Saving the schedules took until after their slot');
  await startTicking(server, 1);
  await sleepUntil(slot);
  while ((await server.get('/api/tasks/queue/size?taskType=large_task')) < count) await sleep(200);
  return { schedules: count, lastMs: Date.now() - slot, ...(await punctuality(server, slot)) };
}

/** Every schedule has one record more than it may keep, so each of its runs makes it due for pruning. */
async function fullRecordTable(database, schedules, kept, seconds) {
  const slot = `(${Date.now() - DAY} + n)`;
  await withServer({ database }, async () => {});
  await load(database, [
    `${series(schedules * (kept + 1))} INSERT INTO workflow_schedule_execution
      (execution_id, schedule_name, scheduled_time, execution_time, state, workflow_name, request_json)
      SELECT ${idOf(database.store, slot)}, 'tick-' || (n % ${schedules}), ${slot}, ${slot}, 'EXECUTED', 'tick',
        '{"name":"tick"}' FROM series`,
  ]);
  return withServer(
    { database, nodeFlags, settings: { 'conductor.scheduler.archival-max-records': kept } },
    async (server) => {
      const { from } = await startTicking(server, schedules);
      await sleepUntil(from + 1000 * seconds);
      const overviewMs = await timed(() => server.get(`${API}/overview`));
      const figures = await punctuality(server, from);
      await server.get(`${API}/admin/pause`);
      const records = async () =>
        (await server.get(`${API}/search/executions?size=1&query=scheduleName=tick-0`)).totalHits;
      await until('the records to be pruned', async () => (await records()) === kept);
      return { overviewMs, ...figures };
    },
  );
}

export const cases = STORES.flatMap((store) => [
  {
    name: `history/${store}`,
    runs: 1,
    async measure({ quick }) {
      const schedules = quick ? 2000 : 100_000;
      return withDatabase({ store, template: await idleSchedules(store, schedules) }, async (database) => {
        await fillHistory(database, schedules);
        return { schedules, ...(await withServer({ database, nodeFlags }, timeLists)) };
      });
    },
  },
  {
    name: `large-inputs/${store}`,
    runs: 1,
    measure: ({ quick }) => withServer({ store, nodeFlags }, (server) => largeInputs(server, quick ? 60 : 900)),
  },
  {
    name: `record-pruning/${store}`,
    runs: 1,
    measure: ({ quick }) =>
      withDatabase({ store }, (database) => fullRecordTable(database, quick ? 20 : 200, 10_000, quick ? 5 : 50)),
  },
]);
