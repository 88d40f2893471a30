import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import ts from 'typescript';
import { expect, onTestFinished, test } from 'vitest';
import { allSettings } from '../../src/config/settings.js';
import { DownbeatClient, startDownbeat } from '../../src/index.js';
import { emptyDatabase, scratchFolder, testLog } from '../support/stores.js';

test("every method of the embedded server's client works, behind credentials and a base path", async () => {
  const { client, url, stop } = await startDownbeat({
    log: testLog,
    settings: {
      'downbeat.port': 0,
      'downbeat.database.url': await emptyDatabase(),
      'downbeat.http.base-path': '/jobs',
      'downbeat.auth.key-id': 'host',
      'downbeat.auth.key-secret': 'a-long-enough-secret-of-the-host',
    },
  });
  onTestFinished(stop);
  const name = 'a/b c';
  const schedule = { name, cronExpression: '0 0 9 * * *', startWorkflowRequest: { name: 'quick' } };
  expect((await client.getWarnings({ schedules: [schedule] })).schedules).toMatchObject([
    [{ field: 'startWorkflowRequest.name' }],
  ]);
  await client.saveTaskDef({ name: 'step', retryCount: 7 });
  await client.saveWorkflowDef({ name: 'quick', tasks: [{ name: 'step', taskReferenceName: 'a', type: 'NOOP' }] });
  await client.saveWorkflowDef({ name: 'slow', tasks: [{ name: 'step', taskReferenceName: 'a' }] });
  expect([await client.getTaskDef('step'), await client.getWorkflowDef('quick')]).toMatchObject([
    { retryCount: 7 },
    { version: 1 },
  ]);

  await client.saveSchedule(schedule);
  await client.setTags(name, [{ key: 'team', value: 'data' }]);
  await client.pauseSchedule(name, { reason: 'why' });
  expect([await client.getSchedule(name), await client.getTags(name)]).toMatchObject([
    { pausedReason: 'why' },
    [{ key: 'team' }],
  ]);
  await client.resumeSchedule(name);
  expect(await client.listSchedules({ workflowName: 'quick' })).toMatchObject([{ name, paused: false }]);
  expect((await client.previewSchedule(schedule, { count: 2 })).times).toHaveLength(2);

  await client.runSchedule(name, { idempotencyKey: 'k' });
  await client.runSchedule(name, { idempotencyKey: 'k' });
  const { id } = await client.startBackfill(name, { from: '2020-01-01T00:00:00Z', to: '2020-01-02T00:00:00Z' });
  await expect.poll(async () => (await client.getBackfill(name, id)).state).toBe('COMPLETED');
  await client.rerunSlot(name, { scheduledTime: '2020-01-01T09:00:00Z' });
  await expect.poll(async () => (await client.listRuns({ outcome: ['completed', 'failed'] })).results).toHaveLength(3);
  expect((await client.getStats(name)).scheduleName).toBe(name);
  await client.deleteSchedule(name);

  await client.saveCalendar('days', { dates: ['2040-01-01'] });
  expect(await client.listCalendars()).toMatchObject([{ name: 'days' }]);
  await client.deleteCalendar('days');

  const workflowId = await client.startWorkflow({ name: 'slow', input: { id: 2n ** 60n } });
  await client.terminateWorkflow(workflowId);
  expect(await client.getWorkflow(workflowId)).toMatchObject({ status: 'TERMINATED', input: { id: 2n ** 60n } });
  expect(await client.placeHold(workflowId, 'audit')).toMatchObject({ reason: 'audit' });
  await client.releaseHold(workflowId);
  expect(await client.getPass((await client.startPass({ dryRun: true })).id)).toMatchObject({ dryRun: true });
  expect((await client.listAlerts()).results).toEqual([]);

  await expect(client.saveSchedule({ ...schedule, cronExpression: 'x' })).rejects.toMatchObject({
    status: 400,
    problems: [{ path: 'cronExpression' }],
  });
  await expect(client.deleteSchedule('..')).rejects.toMatchObject({ status: 400 });
  await expect(new DownbeatClient({ url }).listSchedules()).rejects.toMatchObject({ name: 'ApiError', status: 401 });
  await stop();
  await expect(client.listSchedules()).rejects.toMatchObject({ status: 0 });
});

test("the embedded server's client logs in with a named admin key", async () => {
  const file = join(scratchFolder(), 'secret');
  writeFileSync(file, 'a-long-enough-secret-of-the-host\n');
  const { client, stop } = await startDownbeat({
    log: testLog,
    settings: {
      'downbeat.port': 0,
      'downbeat.database.url': await emptyDatabase(),
      'downbeat.auth.keys.board.role': 'viewer',
      'downbeat.auth.keys.board.secret': 'a-long-enough-secret-of-the-board',
      'downbeat.auth.keys.host.role': 'admin',
      'downbeat.auth.keys.host.secret-file': file,
    },
  });
  onTestFinished(stop);
  expect(await client.saveCalendar('closed', { dates: ['2030-01-01'] })).toMatchObject({ name: 'closed' });
});

test('the types know every setting, still take any record of settings, and catch a wrong field', () => {
  const file = join(scratchFolder(), 'host.mts');
  const from = (path) => JSON.stringify(resolve('src', path));
  writeFileSync(
    file,
    `import type { DownbeatClient } from ${from('client/index.js')};
    import type { SettingKey } from ${from('config/settings.js')};
    import type { HostOptions } from ${from('wiring/embed.js')};
    const keys: SettingKey[] = ${JSON.stringify(allSettings.map(({ key }) => key))};
    // @ts-expect-error
    const wrong: SettingKey = 'downbeat.prot';
    declare const settings: Record<string, string>, client: DownbeatClient;
    const options: HostOptions[] = [{ settings }, { settings: { DOWNBEAT_PORT: 0 } }];
    client.saveSchedule({ name: 'a', scheduleEndTime: '2030-01-01T00:00Z', policy: { overlap: 'skip' }, startWorkflowRequest: { name: 'a' } });
    client.saveWorkflowDef({ name: 'a', rateLimitConfig: {}, tasks: [{ name: 'a', taskReferenceName: 'a', forkTasks: [] }] });
    // @ts-expect-error
    client.saveSchedule({ name: 'a', timezone: 'UTC', startWorkflowRequest: { name: 'a' } });
    // @ts-expect-error
    client.saveWorkflowDef({ name: 'a', timeoutSeconds: '1', tasks: [] });`,
  );
  const { options } = ts.convertCompilerOptionsFromJson(
    JSON.parse(readFileSync('tsconfig.json', 'utf8')).compilerOptions,
    '.',
  );
  const program = ts.createProgram([file], options);
  const problems = program.getSemanticDiagnostics(program.getSourceFile(file));
  expect(problems.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'))).toEqual([]);
}, 120_000);
