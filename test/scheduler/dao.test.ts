import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { SqlSchedulerDAO } from '../../src/storage/scheduler/dao.js';
import { defineJobs, SCHEDULES, work } from '../alerts/world.js';
import { testApp } from '../support/app.js';
import { onEachStore, testDatabase } from '../support/stores.js';
import { at } from './world.js';

const request = (name) => ({ name, input: {}, taskToDomain: {}, priority: 0 });
const schedule = (orgId, name, workflow = 'job') => ({
  orgId,
  name,
  cronExpression: '0 0 9 * * *',
  zoneId: 'UTC',
  cronSchedules: [],
  startWorkflowRequest: request(workflow),
  runCatchupScheduleInstances: false,
  paused: false,
  createTime: 1,
  updatedTime: 2,
  createdBy: '',
  updatedBy: '',
  nextRunTime: at(5),
});

onEachStore('SchedulerDAO', (store) => {
  test('it has exactly the eleven methods', () => {
    expect(Object.getOwnPropertyNames(SqlSchedulerDAO.prototype).sort()).toEqual([
      'constructor',
      'deleteWorkflowSchedule',
      'findAllSchedules',
      'findScheduleByName',
      'getAllSchedules',
      'getNextRunTimeInEpoch',
      'getPendingExecutionRecordIds',
      'readExecutionRecord',
      'removeExecutionRecord',
      'saveExecutionRecord',
      'setNextRunTimeInEpoch',
      'updateSchedule',
    ]);
  });

  test('schedules are read beside a transaction that is under way, not after it', async () => {
    const database = await testDatabase(store);
    const dao = new SqlSchedulerDAO(database);
    await dao.updateSchedule(schedule('acme', 'a'));
    await database.transaction(async (tx) => {
      await new SqlSchedulerDAO(tx).deleteWorkflowSchedule('acme', 'a');
      expect(await dao.findScheduleByName('acme', 'a')).toEqual(schedule('acme', 'a'));
      expect(await dao.getAllSchedules('acme')).toHaveLength(1);
    });
    expect(await dao.findScheduleByName('acme', 'a')).toBeUndefined();
  });

  test('schedules and their cursors are kept for each org', async () => {
    const dao = new SqlSchedulerDAO(await testDatabase(store));
    const [b, a, foreign] = [schedule('one', 'b', 'other'), schedule('one', 'a'), schedule('two', 'a')];
    for (const each of [b, a, foreign]) await dao.updateSchedule(each);
    expect([await dao.getAllSchedules('one'), await dao.findAllSchedules('one', 'job')]).toEqual([[a, b], [a]]);

    await dao.setNextRunTimeInEpoch('one', 'a', at(9));
    await dao.updateSchedule({ ...a, description: 'new' });
    expect(await dao.findScheduleByName('one', 'a')).toEqual({ ...a, description: 'new', nextRunTime: at(9) });
    await dao.deleteWorkflowSchedule('one', 'a');
    expect(await dao.findScheduleByName('one', 'a')).toBeUndefined();
    expect([await dao.getNextRunTimeInEpoch('one', 'a'), await dao.getNextRunTimeInEpoch('two', 'a')]).toEqual([
      -1,
      at(5),
    ]);
  });

  test('records are saved, replaced, listed while POLLED and removed', async () => {
    const dao = new SqlSchedulerDAO(await testDatabase(store));
    const polled = {
      orgId: 'one',
      executionId: 'x',
      scheduleName: 'a',
      scheduledTime: at(1),
      executionTime: at(2),
      state: 'POLLED',
      zoneId: 'UTC',
    };
    await dao.saveExecutionRecord(polled);
    expect([await dao.getPendingExecutionRecordIds('one'), await dao.getPendingExecutionRecordIds('two')]).toEqual([
      ['x'],
      [],
    ]);
    const executed = {
      ...polled,
      state: 'EXECUTED',
      workflowId: 'w',
      workflowName: 'job',
      startWorkflowRequest: request('job'),
    };
    await dao.saveExecutionRecord(executed);
    expect([await dao.readExecutionRecord('one', 'x'), await dao.getPendingExecutionRecordIds('one')]).toEqual([
      executed,
      [],
    ]);
    await dao.removeExecutionRecord('one', 'x');
    expect(await dao.readExecutionRecord('one', 'x')).toBeUndefined();
  });

  test("saved records are listed among a schedule's executions until they are removed, and get their outcome", async () => {
    const app = await testApp({ store });
    const dao = new SqlSchedulerDAO(app.platform.database);
    await defineJobs(app, 'job');
    await dao.updateSchedule({ ...schedule('default', 'a'), nextRunTime: undefined });
    const workflowId = await app.post('/api/workflow', { name: 'job' });
    // Recent, or the pruner might take them first.
    const since = Date.now() - 60_000;
    const record = (executionId, second, fields) => ({
      ...{
        orgId: 'default',
        scheduleName: 'a',
        executionId,
        scheduledTime: since + second * 1000,
        executionTime: since + second * 1000,
      },
      ...{ startWorkflowRequest: request('job'), ...fields },
    });
    const records = [
      record('z', 3, { state: 'EXECUTED', workflowId: 'deleted' }),
      record('y', 2, { state: 'FAILED', reason: 'No such workflow' }),
      record('x', 1, { state: 'EXECUTED', workflowId }),
    ];
    await dao.saveExecutionRecord(record('x', 1, { state: 'FAILED', reason: 'Replaced' }));
    for (const one of records) await dao.saveExecutionRecord(one);
    const executions = () => app.get(`${SCHEDULES}/a/executions`);
    expect(await executions()).toMatchObject(records.map(({ orgId: _, ...shown }) => shown));
    expect((await executions())[2].workflowStatus).toBe('RUNNING');

    await work(app, 'job', 'COMPLETED');
    const outcomes = async () => (await executions()).map(({ outcome }) => outcome);
    await expect.poll(outcomes).toEqual(['unknown', 'not-started', 'completed']);
    await dao.removeExecutionRecord('default', 'y');
    expect(await outcomes()).toEqual(['unknown', 'completed']);
    expect((await app.get('/api/alerts')).results).toEqual([]);
  });

  test("the two shared tables have Conductor's keys and indexes", async () => {
    const { query } = await testDatabase(store);
    const definitions =
      store === 'sqlite'
        ? sql`SELECT sql AS text FROM sqlite_schema WHERE tbl_name LIKE 'workflow_schedule%'`
        : sql`SELECT indexdef AS text FROM pg_indexes WHERE schemaname = current_schema()`;
    const all = (await definitions.execute(query)).rows.map(({ text }) => text).join('\n');
    for (const column of ['workflow_name', 'next_run_time', 'schedule_name', 'execution_time']) {
      expect(all).toMatch(new RegExp(`INDEX ${column}_idx ON \\S*workflow_schedule.* \\(${column}\\)$`, 'm'));
    }
    for (const key of ['schedule_name', 'execution_id'])
      expect(all).toMatch(new RegExp(`(PRIMARY KEY|UNIQUE INDEX workflow_schedule.*) \\(org_id, ${key}\\)`));
  });
});
