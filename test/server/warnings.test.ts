import { describe, expect, test } from 'vitest';
import { forkAndJoin, loop, noop, subWorkflow, suiteEngine, task, unique } from '../engine/core/workflows.js';

describe('warnings', () => {
  const engine = suiteEngine('sqlite');
  const ask = (body) => engine.post('/api/scheduler/warnings', body);
  const good = {
    name: 'good',
    tasks: [...forkAndJoin([noop('a')]), task('call', 'HTTP', { uri: 'http://a', method: 'GET' })],
  };
  const scheduleWith = (more, request) => ({
    name: unique(),
    cronExpression: '0 0 9 * * *',
    ...more,
    startWorkflowRequest: { name: 'good', ...request },
  });
  const [fork, join] = forkAndJoin([noop('a')]);

  test.each([
    [{ cronExpression: '0 15 10 ? * 2-6' }, {}, 'cronExpression', 'MON-FRI'],
    [{ scheduleEndTime: '2001-01-01T00:00:00Z' }, {}, 'scheduleEndTime', 'will not run'],
    [{ timezone: 'Europe/Paris' }, {}, 'timezone', 'Did you mean zoneId?'],
    [{ pausedUntil: '2099-01-01T00:00:00Z' }, {}, 'pausedUntil', 'unless paused'],
    [{}, { name: 'absent' }, 'startWorkflowRequest.name', "'absent' is not defined"],
    [{}, { version: 7 }, 'startWorkflowRequest.version', 'Version 7'],
    [{}, { name: 'kafka' }, 'startWorkflowRequest.name', 'type EVENT'],
    [{}, { inputs: { a: 1 } }, 'startWorkflowRequest.inputs', 'Did you mean input?'],
    [{}, { input: { scheduledTime: 1 } }, 'startWorkflowRequest.input.scheduledTime', 'overwrites'],
    [{}, { input: { key: '${workflow.secrets.A}' } }, 'startWorkflowRequest.input', 'as text'],
    [{}, { taskToDomain: { '*': 'a\u0007' } }, 'startWorkflowRequest.taskToDomain.*', 'Every start will fail'],
    [
      {},
      { externalInputPayloadStoragePath: 'a' },
      'startWorkflowRequest.externalInputPayloadStoragePath',
      'Every start',
    ],
    [{}, { workflowDef: { name: 'a', tasks: [] } }, 'startWorkflowRequest.workflowDef.tasks', 'Every start'],
  ])('a check, a save and a bulk save warn alike about %j %j', async (more, request, field, text) => {
    await engine.put('/api/metadata/workflow', [
      good,
      { name: 'kafka', tasks: [task('e', 'EVENT', {}, { sink: 'a' })] },
    ]);
    const schedule = scheduleWith(more, request);
    const [warnings] = (await ask({ schedules: [schedule] })).schedules;
    expect(warnings).toMatchObject([{ field, message: expect.stringContaining(text) }]);
    const texts = warnings.map(({ message }) => message);
    expect(await engine.post('/api/scheduler/schedules', schedule)).toMatchObject({
      warnings: texts,
      warningDetails: warnings,
    });
    expect((await engine.post('/api/scheduler/bulk/save', [schedule])).warnings).toEqual({ [schedule.name]: texts });
  });

  test.each([
    [{ timeoutSeconds: 60 }, 'timeoutSeconds'],
    [{ rateLimitConfig: { concurrentExecLimit: 1 } }, 'rateLimitConfig'],
    [{ inputSchema: { name: 'a' } }, 'inputSchema'],
    [{ failureWorkflow: 'ünknown' }, 'failureWorkflow'],
    [{ outputParameter: { a: 1 } }, 'outputParameter'],
    [{ outputParameters: { a: '${typo.output}' } }, 'outputParameters.a'],
    [{ tasks: [fork, { ...join, joinOn: [] }] }, 'tasks.1.joinOn'],
    [{ tasks: [fork, { ...join, joinOn: ['b'] }] }, 'tasks.1.joinOn'],
    [{ tasks: [fork] }, 'tasks.0.type'],
    [{ tasks: [task('a', 'http')] }, 'tasks.0.type'],
    [{ tasks: [subWorkflow('a', 'absent')] }, 'tasks.0.subWorkflowParam.name'],
    [{ tasks: [task('a', 'WAIT', {}, { startDelay: 5 })] }, 'tasks.0.startDelay'],
    [{ tasks: [task('a', 'SIMPLE', { key: '${workflow.secrets.UNSET}' })] }, 'tasks.0.inputParameters'],
    [{ tasks: [task('a', 'SET_VARIABLE', { key: '${workflow.secrets.A}' })] }, 'tasks.0.inputParameters'],
    [
      { tasks: [loop('l', 'false', [task('w', 'WAIT', { duration: 'soon' })])] },
      'tasks.0.loopOver.0.inputParameters.duration',
    ],
  ])('a check and a save warn alike about the definition %j', async (more, field) => {
    const definition = { ...good, name: unique(), ...more };
    const [warnings] = (await ask({ workflows: [definition] })).workflows;
    expect(warnings).toMatchObject([{ field }]);
    const { status, headers } = await engine.call('POST', '/api/metadata/workflow', definition);
    expect([status, JSON.parse(headers.get('downbeat-warnings'))]).toEqual([
      200,
      [`${definition.name}: ${warnings[0].message}`],
    ]);
  });

  test('a correction, a stored policy and a definition in the same request each remove their warning', async () => {
    const name = unique();
    const schedule = scheduleWith({ cronExpression: '0 30 2 * * *', zoneId: 'Europe/Berlin' }, { name });
    const tasks = [{}, { name: 't', timeoutSeconds: 9, timeoutPolicy: 'ALERT_ONLY' }];
    const before = await ask({ schedules: [schedule], workflows: [{ ...good, name }], tasks });
    expect(before.workflows).toEqual([[]]);
    expect(before.tasks).toMatchObject([[], [{ fix: { field: 'timeoutPolicy', value: 'TIME_OUT_WF' } }]]);
    for (const { fix } of before.schedules[0]) expect(fix).toEqual({ field: 'policy.daylightSaving', value: 'once' });
    expect(before.schedules[0]).not.toEqual([]);

    await engine.post('/api/metadata/workflow', { ...good, name });
    const saved = await engine.post('/api/scheduler/schedules', { ...schedule, policy: { daylightSaving: 'once' } });
    expect(saved).not.toHaveProperty('warnings');
    expect((await ask({ schedules: [schedule, saved] })).schedules).toEqual([[], []]);
  });
});
