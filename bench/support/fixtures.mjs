/** Big databases, built once: the product writes one real example, and SQL multiplies it. Runs get copies. */

import { until } from '../../test/support/servers/program.mjs';
import { withSql } from '../../test/support/servers/sql.mjs';
import { dailyAt, defineWorkflow, saveSchedules, secondAfter } from '../../test/support/servers/workload.mjs';
import { duration, timed } from './figures.mjs';
import { fillHistory, hex, series } from './history-rows.mjs';
import { freshDatabase, withServer } from './server.mjs';

const HOUR = 3_600_000;
const built = new Map();

/** Replaces each row of `table` with `count` copies. `changes` are SQL by column, in which `n` is the copy's number. */
async function multiply(sql, table, count, changes) {
  const models = await sql.rows(`SELECT * FROM ${table}`);
  if (models.length === 0) throw new Error(`${table} has no row to multiply`);
  const columns = Object.keys(models[0]);
  await sql.rows(`CREATE TEMPORARY TABLE model AS SELECT * FROM ${table}`);
  await sql.rows(`DELETE FROM ${table}`);
  await sql.rows(`
    ${series(count)}
    INSERT INTO ${table} (${columns}) SELECT ${columns.map((column) => changes[column] ?? column)} FROM series, model
    ${models.length > 1 ? 'ORDER BY n' : ''}`);
  await sql.rows('DROP TABLE model');
}

function fixture(label, store, writeExample, multiplyExample, main) {
  const build = async () => {
    const database = await freshDatabase(store);
    const ms = await timed(async () => {
      await withServer({ database, main }, writeExample);
      await withSql(database.url, async (sql) => {
        // Nothing here is measured, so it need not be durable. No setting outlives the connection.
        await sql.rows(store === 'sqlite' ? 'PRAGMA synchronous = OFF' : 'SET synchronous_commit = off');
        await sql.rows(store === 'sqlite' ? 'PRAGMA cache_size = -1000000' : "SET maintenance_work_mem = '1GB'");
        await multiplyExample(sql);
        if (store === 'postgres') await sql.rows('VACUUM ANALYZE');
      });
    });
    console.log(`  built ${label} on ${store} in ${duration(ms)}`);
    return database;
  };
  const key = `${label} ${store}`;
  if (!built.has(key)) built.set(key, build());
  return built.get(key);
}

async function completeScheduledRun(server, taskCount, deletesSchedule = true) {
  const tasks = Array.from({ length: taskCount }, (_, index) => `old_task_${index}`);
  await defineWorkflow(server, 'old', tasks);
  const schedule = { name: 'old', cronExpression: '0 0 0 1 1 *', startWorkflowRequest: { name: 'old' } };
  await server.post('/api/scheduler/schedules', schedule);
  await server.post('/api/scheduler/schedules/old/run');
  for (const task of tasks) {
    const { taskId, workflowInstanceId } = await until('the task', () => server.get(`/api/tasks/poll/${task}`));
    await server.post('/api/tasks', { taskId, workflowInstanceId, status: 'COMPLETED', outputData: { rows: 42 } });
  }
  if (deletesSchedule) await server.delete('/api/scheduler/schedules/old');
}

/** One every two seconds until an hour ago. Their ids begin with the time, as real ones do. */
async function multiplyWorkflows(sql, count) {
  const time = `(${Date.now() - HOUR - 2000 * count} + 2000 * n)`;
  const digits = hex(sql.store, time);
  const id = (column) => `substr(${digits}, 1, 8) || '-' || substr(${digits}, 9) || substr(${column}, 14)`;
  const times = { start_time: time, update_time: `${time} + 900`, end_time: `${time} + 900` };
  await multiply(sql, 'workflow', count, { id: id('id'), ...times });
  await multiply(sql, 'task', count, { workflow_id: id('workflow_id') });
}

/** Completed workflows. */
export const oldWorkflows = (store, count, taskCount = 1) =>
  fixture(
    `${count} old ${taskCount}-task workflows`,
    store,
    (server) => completeScheduledRun(server, taskCount),
    (sql) => multiplyWorkflows(sql, count),
  );

export const idleName = (index) => `idle-${10_000_000 + index}`;

function saveIdleSchedule(server) {
  const cronExpression = dailyAt(secondAfter(12 * HOUR));
  return saveSchedules(server, 1, () => ({ name: 'model', cronExpression, startWorkflowRequest: { name: 'idle' } }));
}

function multiplySchedules(sql, count) {
  const renamed = (column) => [column, `replace(${column}, 'model', 'idle-' || (10000000 + n))`];
  const changes = Object.fromEntries(['schedule_name', 'folded_name', 'json_data'].map(renamed));
  return multiply(sql, 'workflow_schedule', count, changes);
}

/** Daily schedules that are due twelve hours from now. */
export const idleSchedules = (store, count) =>
  fixture(`${count} idle schedules`, store, saveIdleSchedule, (sql) => multiplySchedules(sql, count));

/** 100,000 idle schedules with 5,000,000 history rows, and 1,000,000 completed workflows; `quick` makes it 50 times smaller. */
export function largeInstallation(store, quick) {
  const schedules = quick ? 2000 : 100_000;
  const write = async (server) => {
    await completeScheduledRun(server, 1);
    await saveIdleSchedule(server);
  };
  return fixture(`an installation of ${schedules} schedules`, store, write, async (sql) => {
    await multiplySchedules(sql, schedules);
    await multiplyWorkflows(sql, 10 * schedules);
    await fillHistory(sql, schedules);
  });
}

/** Idle schedules, each with the record of one run, and completed workflows, as the build at `main` writes them. */
export function releasedInstallation(store, { schedules, workflows }, main) {
  const write = async (server) => {
    await completeScheduledRun(server, 1, false);
    await saveIdleSchedule(server);
  };
  const enlarge = async (sql) => {
    await sql.rows("DELETE FROM workflow_schedule WHERE schedule_name = 'old'");
    await multiplySchedules(sql, schedules);
    await multiply(sql, 'workflow_schedule_execution', schedules, {
      execution_id: 'substr(execution_id, 1, 28) || (10000000 + n)',
      schedule_name: "'idle-' || (10000000 + n)",
    });
    await multiplyWorkflows(sql, workflows);
  };
  return fixture(`${schedules} schedules and ${workflows} workflows of version 0.1`, store, write, enlarge, main);
}

/** Paused every-second schedules `busy-0` and so on, each with `each` settled records, one a second until an hour ago. */
export function manyRecords(store, schedules, each) {
  const writeExample = async (server) => {
    await defineWorkflow(server, 'busy', [{ name: 'nothing', type: 'NOOP' }]);
    const busy = { cronExpression: '* * * * * *', paused: true, startWorkflowRequest: { name: 'busy' } };
    await saveSchedules(server, schedules, (index) => ({ name: `busy-${index}`, ...busy }));
    await server.post('/api/scheduler/schedules/busy-0/run');
  };
  return fixture(`${schedules * each} records`, store, writeExample, (sql) => {
    const time = `(${Date.now() - HOUR - 1000 * each} + 1000 * (n / ${schedules}))`;
    return multiply(sql, 'workflow_schedule_execution', schedules * each, {
      execution_id: `'0-' || (100000000 + n)`,
      schedule_name: `'busy-' || (n % ${schedules})`,
      scheduled_time: time,
      execution_time: time,
    });
  });
}
