import { createRequire } from 'node:module';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { atSuiteEnd, testApp } from '../support/app.js';
import { ACCESS, INSTALL_PATIENCE, javascriptClient } from '../support/clients.js';

const silent = { debug() {}, info() {}, warn() {}, error() {} };
const YEARLY = '0 0 0 1 1 *';

// biome-ignore lint/suspicious/noImplicitAnyLet: the client is loaded from outside the repository, without its types
let sdk;
beforeAll(async () => {
  sdk = createRequire(join(await javascriptClient(), 'index.js'))('@io-orkes/conductor-javascript');
}, INSTALL_PATIENCE);

describe.each(ACCESS)('the JavaScript client, $title,', ({ settings, environment }) => {
  const atEnd = atSuiteEnd();
  const the = {};
  const connect = (keyId, keySecret) =>
    sdk.orkesConductorClient({ serverUrl: `${the.url}/api`, keyId, keySecret, logger: silent });
  const define = (name, ...tasks) => the.workflows.registerWorkflow(true, { ...sdk.workflow(name, tasks), version: 1 });
  const statusOf = async (id) => (await the.workflows.getWorkflowStatus(id, false, false)).status;

  beforeAll(async () => {
    the.url = (await testApp({ settings, atEnd })).url;
    the.client = await connect(environment.CONDUCTOR_AUTH_KEY, environment.CONDUCTOR_AUTH_SECRET);
    atEnd(() => the.client.stopBackgroundRefresh?.());
    the.scheduler = new sdk.SchedulerClient(the.client);
    the.metadata = new sdk.MetadataClient(the.client);
    the.workflows = new sdk.WorkflowExecutor(the.client);
    the.tasks = new sdk.TaskClient(the.client);
  });

  test('is turned away without its key exactly when the server has one', async () => {
    const listing = new sdk.SchedulerClient(await connect()).getAllSchedules();
    expect(
      await listing.then(
        () => true,
        () => false,
      ),
    ).toBe(environment.CONDUCTOR_AUTH_KEY === undefined);
  });

  test('saves, reads, tags, pauses and deletes a schedule', async () => {
    const { scheduler } = the;
    const name = 'year end/ü+1';
    await scheduler.saveSchedule({
      name,
      cronExpression: YEARLY,
      zoneId: 'Asia/Tokyo',
      startWorkflowRequest: { name: 'close' },
    });
    await scheduler.saveSchedule({ ...(await scheduler.getSchedule(name)), description: 'sent back' });
    expect(await scheduler.getAllSchedules('close')).toMatchObject([
      { name, zoneId: 'Asia/Tokyo', description: 'sent back' },
    ]);

    const [team, tier] = [
      { key: 'team', value: 'a' },
      { key: 'tier', value: '1' },
    ];
    await scheduler.setSchedulerTags([team, tier], name);
    await scheduler.deleteSchedulerTags([tier], name);
    expect(await scheduler.getSchedulerTags(name)).toEqual([team]);

    await scheduler.pauseSchedule(name, 'a & b');
    expect(await scheduler.getSchedule(name)).toMatchObject({ paused: true, pausedReason: 'a & b' });
    await scheduler.resumeSchedule(name);
    expect(await scheduler.getSchedule(name)).toMatchObject({ paused: false });

    await scheduler.deleteSchedule(name);
    await expect(scheduler.getSchedule(name)).rejects.toThrow(/not found/);
  });

  test('previews a cron, and is told what is wrong with one', async () => {
    const years = [2041, 2042].map((year) => Date.UTC(year, 0));
    const [startAt, endAt] = [Date.UTC(2040, 5), Date.UTC(2042, 5)];
    expect(await the.scheduler.getNextFewSchedules(YEARLY, startAt, endAt, 5)).toEqual(years);
    expect(await the.scheduler.previewNext(YEARLY, { n: 2, startAt })).toEqual(years);
    await expect(the.scheduler.previewNext('0 0 25 * * *')).rejects.toThrow('25');
  });

  test("reconciles a workflow's schedules through its typed methods", async () => {
    const { scheduler } = the;
    const schedule = (name) => new sdk.Schedule({ name, cron: YEARLY, input: { name } });
    await define('agent', sdk.setVariableTask('keep', { got: '${workflow.input.name}' }));
    await scheduler.save(schedule('old'), 'agent');
    await scheduler.reconcile('agent', [schedule('new')]);
    const [info, ...others] = await scheduler.listForAgent('agent');
    expect([info.shortName, others]).toEqual(['new', []]);

    await scheduler.pause(info.name, 'why');
    expect(await scheduler.get(info.name)).toMatchObject({ paused: true, pausedReason: 'why' });
    await scheduler.resume(info.name);
    const id = await scheduler.runNow(info);
    await expect.poll(async () => (await the.workflows.getExecution(id)).variables).toEqual({ got: 'new' });
    await scheduler.delete(info.name);
    await expect(scheduler.get(info.name)).rejects.toBeInstanceOf(sdk.ScheduleNotFound);
  });

  test("has its worker do a schedule's tasks, and finds the runs", async () => {
    const { scheduler } = the;
    await define('doubling', sdk.simpleTask('double', 'double', { n: '${workflow.input.n}' }));
    const execute = async ({ inputData }) => ({ status: 'COMPLETED', outputData: { twice: 2 * inputData.n } });
    const manager = new sdk.TaskManager(the.client, [{ taskDefName: 'double', execute }], { logger: silent });
    manager.startPolling();
    onTestFinished(() => manager.stopPolling());

    await scheduler.pauseAllSchedules();
    await scheduler.saveSchedule({
      name: 'busy',
      cronExpression: '* * * * * ?',
      startWorkflowRequest: { name: 'doubling', input: { n: 21 } },
    });
    await scheduler.requeueAllExecutionRecords();
    await scheduler.resumeAllSchedules();
    const search = () => scheduler.search(0, 10, '', '*', 'scheduleName IN (busy) AND state IN (EXECUTED)');
    await expect.poll(async () => (await search()).totalHits).toBeGreaterThan(0);
    await scheduler.deleteSchedule('busy');

    const [{ workflowId, scheduledTime }] = (await search()).results;
    await expect
      .poll(() => the.workflows.getWorkflow(workflowId, true))
      .toMatchObject({ status: 'COMPLETED', input: { scheduledTime }, output: { twice: 42 } });
  });

  test('keeps definitions and their tags', async () => {
    const { metadata } = the;
    const [team, tier] = [
      { key: 'team', value: 'a' },
      { key: 'tier', value: '1' },
    ];
    await metadata.registerTask(sdk.taskDefinition({ name: 'kept' }));
    await metadata.updateTask({ ...(await metadata.getTask('kept')), retryCount: 7 });
    expect(await metadata.getAllTaskDefs()).toContainEqual(expect.objectContaining({ name: 'kept', retryCount: 7 }));
    await metadata.setTaskTags([team], 'kept');
    await metadata.addTaskTag(tier, 'kept');
    await metadata.deleteTaskTag(team, 'kept');
    expect(await metadata.getTaskTags('kept')).toEqual([tier]);

    await new sdk.ConductorWorkflow(the.workflows, 'built').add(sdk.simpleTask('a', 'kept', {})).register();
    const built = await metadata.getWorkflowDef('built');
    await expect(metadata.registerWorkflowDef(built)).rejects.toThrow(/already exists/);
    await metadata.registerWorkflowDef({ ...built, version: 2 });
    await metadata.addWorkflowTag(team, 'built');
    expect(await metadata.getWorkflowTags('built')).toEqual([team]);
    await metadata.unregisterWorkflow('built', 1);
    expect((await metadata.getAllWorkflowDefs()).filter(({ name }) => name === 'built')).toMatchObject([
      { version: 2 },
    ]);
    await metadata.unregisterTask('kept');
    await expect(metadata.getTask('kept')).rejects.toThrow(/No such/);
  });

  test('runs what its task builders make', async () => {
    await define(
      'assembled',
      sdk.inlineTask('script', '6 * 7'),
      ...sdk.forkTaskJoin('fork', [sdk.jsonJqTask('query', '[1, 2] | add')]),
      sdk.switchTask('choice', '${script.output.result}', { 42: [sdk.waitTaskDuration('nap', '0s')] }),
      sdk.newLoopTask('loop', 2, [sdk.setVariableTask('count', { passes: '${loop.output.iteration}' })]),
    );
    const run = await the.workflows.executeWorkflow({ name: 'assembled' }, 'assembled', 1, 'request', '', 30);
    await expect.poll(() => statusOf(run.workflowId)).toBe('COMPLETED');
    const { tasks } = await the.workflows.getExecution(run.workflowId);
    expect(tasks.map(({ referenceTaskName }) => referenceTaskName)).toEqual(
      expect.arrayContaining(['query', 'nap', 'count__2']),
    );
  });

  test('steers a workflow and its tasks', async () => {
    const { workflows, tasks } = the;
    await define('steered', sdk.simpleTask('manual', 'manual', {}));
    const id = await workflows.startWorkflow({ name: 'steered', correlationId: 'c-1' });
    for (const [action, status] of [
      [() => workflows.pause(id), 'PAUSED'],
      [() => workflows.resume(id), 'RUNNING'],
      [() => workflows.terminate(id, 'enough'), 'TERMINATED'],
      [() => workflows.retry(id, false), 'RUNNING'],
      [() => workflows.updateTaskByRefName('manual', id, 'COMPLETED', {}), 'COMPLETED'],
      [() => workflows.restart(id, true), 'RUNNING'],
    ]) {
      await action();
      await expect.poll(() => statusOf(id)).toBe(status);
    }

    const [{ taskId }] = (await workflows.getExecution(id)).tasks;
    expect(await tasks.getQueueSizeForTask(['manual'])).toEqual({ manual: 1 });
    await tasks.addTaskLog(taskId, 'a "line"');
    expect(await tasks.getTaskLogs(taskId)).toMatchObject([{ taskId, log: expect.stringContaining('line') }]);
    expect(await tasks.updateTaskSync(id, 'manual', 'COMPLETED', { by: 'hand' })).toMatchObject({
      output: { by: 'hand' },
    });
    expect(await workflows.search(0, 5, "correlationId='c-1'", '*')).toMatchObject({
      totalHits: 1,
      results: [{ workflowId: id }],
    });
    expect(await workflows.reRun(id)).toBe(id);
    await workflows.terminate(id, 'enough');
    await workflows.deleteWorkflow(id);
    await expect(workflows.getExecution(id)).rejects.toThrow();
  });
});
