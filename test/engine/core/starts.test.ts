import { expect, test } from 'vitest';
import { newWorkflowId } from '../../../src/engine/model/ids.js';
import { wireEngine } from '../../../src/wiring/engine.js';
import { startLogOf } from '../../conductor/harness.js';
import { onEachStore } from '../../support/stores.js';
import { inline, loop, noop, outline, simple, subWorkflow, suiteEngine, task, unique } from './workflows.js';

onEachStore('starting workflows', (store) => {
  const engine = suiteEngine(store);
  const slot = (name, more = {}) => ({
    orgId: 'default',
    executionId: newWorkflowId(Date.now()),
    request: { name, input: {}, taskToDomain: {}, priority: 0, ...more },
  });
  const hits = async (name) => (await engine.get(`/api/workflow/search?size=0&query=workflowType=${name}`)).totalHits;

  test('a batch of slots that two nodes start at once makes each workflow once', async () => {
    const type = unique();
    const name = await engine.define([simple('work', type)]);
    const slots = Array.from({ length: 300 }, () => slot(name));
    const outcomes = await Promise.all(
      [1, 2].map(() => wireEngine(engine.platform).starter.start(slots, startLogOf())),
    );
    const started = slots.map(({ executionId }) => ({ kind: 'started', workflowId: executionId }));
    expect(outcomes).toEqual([started, started]);
    expect(await engine.get(`/api/tasks/queue/size?taskType=${type}`)).toBe(300);
  });

  test('a slot that cannot start is refused alone, and a repeated one stays started', async () => {
    const { starter } = wireEngine(engine.platform);
    const name = await engine.define([noop('only')]);
    const keyed = slot(name, { idempotencyKey: 'k' });
    const outcomes = await starter.start([slot('absent'), keyed, slot(name, { idempotencyKey: 'k' })], startLogOf());
    expect(outcomes).toMatchObject([
      { reason: expect.stringContaining('absent') },
      { kind: 'started' },
      { kind: 'refused' },
    ]);
    await engine.delete(`/api/metadata/workflow/${name}/1`);
    expect(await starter.start([keyed], startLogOf())).toEqual([outcomes[1]]);
    await starter.terminate(keyed.executionId, 'too late');
    await starter.terminate('gone', 'too late');
    expect(await starter.statuses([keyed.executionId, 'gone'])).toEqual(new Map([[keyed.executionId, 'COMPLETED']]));
  });

  test('of many starts with one idempotency key, one makes a workflow', async () => {
    const name = await engine.define([noop('only')]);
    const request = { idempotencyKey: 'k', idempotencyStrategy: 'RETURN_EXISTING' };
    const ids = await Promise.all(Array.from({ length: 8 }, () => engine.start(name, request)));
    expect([new Set(ids).size, await hits(name)]).toEqual([1, 1]);
    const refusal = await engine.call('POST', '/api/workflow', {
      name,
      idempotencyKey: 'k',
      idempotencyStrategy: 'FAIL',
    });
    expect(refusal.body).toMatchObject({ status: 409, message: expect.stringContaining(ids[0]) });
    expect(await engine.start(await engine.define([noop('only')]), request)).not.toBe(ids[0]);
  });

  test('FAIL_ON_RUNNING refuses only while the holder of the key runs', async () => {
    const name = await engine.define([task('gate', 'WAIT')]);
    const start = () =>
      engine.call('POST', '/api/workflow', { name, idempotencyKey: 'k', idempotencyStrategy: 'FAIL_ON_RUNNING' });
    const first = await start();
    expect((await start()).status).toBe(409);
    await engine.delete(`/api/workflow/${first.body}`);
    expect((await start()).status).toBe(200);
  });

  test('a type that only Conductor runs can be saved, and its start names it and attached mode', async () => {
    const name = await engine.define([loop('each', 'false', [task('emit', 'EVENT', {}, { sink: 'conductor' })])]);
    const { body } = await engine.call('POST', '/api/workflow', { name });
    expect(body).toMatchObject({ status: 400, message: expect.stringMatching(/EVENT.*--conductor/) });
  });

  test('a run keeps the definitions that it started with', async () => {
    const type = await engine.defineTask({ inputTemplate: { rev: 1 } });
    const name = await engine.define([task('gate', 'WAIT'), simple('work', type)]);
    const before = await engine.start(name);
    await engine.put('/api/metadata/taskdefs', { name: type, inputTemplate: { rev: 2 } });
    const after = await engine.post(`/api/workflow/${name}?correlationId=c&priority=3`, { a: 1 });
    await engine.define([noop('other')], { name });
    for (const id of [before, after]) await engine.post(`/api/tasks/${id}/gate/COMPLETED`, {});
    expect((await engine.read(before)).tasks[1].inputData).toEqual({ rev: 1 });
    expect(await engine.read(after)).toMatchObject({
      correlationId: 'c',
      priority: 3,
      input: { a: 1 },
      tasks: [{}, { inputData: { rev: 2 } }],
    });
  });

  test('execute answers when the workflow ends', async () => {
    const name = await engine.define([inline('double', '$.n * 2', { n: '${workflow.input.n}' })]);
    const reply = await engine.post(`/api/workflow/execute/${name}/0?requestId=r&waitForSeconds=50`, {
      input: { n: 4 },
    });
    expect(reply).toMatchObject({
      requestId: 'r',
      status: 'COMPLETED',
      output: { result: 8 },
      targetWorkflowId: reply.workflowId,
      signalTimeout: false,
    });
  });

  test('execute answers at an untimed WAIT in a child, after a named task, and when time is up', async () => {
    const child = await engine.define([task('gate', 'WAIT', { ask: 1 })]);
    const parent = await engine.define([subWorkflow('call', child)]);
    const stuck = await engine.define([noop('first'), simple('work', unique())]);
    const execute = (name, query) => engine.post(`/api/workflow/execute/${name}/1?${query}`, {});
    expect(await execute(parent, 'returnStrategy=BLOCKING_TASK')).toMatchObject({
      referenceTaskName: 'gate',
      input: { ask: 1 },
      targetWorkflowStatus: 'RUNNING',
    });
    expect(outline(await execute(parent, 'returnStrategy=BLOCKING_WORKFLOW'))).toEqual(['gate IN_PROGRESS']);
    expect(await execute(stuck, 'waitUntilTaskRef=x,first')).toMatchObject({ status: 'RUNNING', signalTimeout: false });
    expect(await execute(stuck, 'waitForSeconds=1')).toMatchObject({ status: 'RUNNING', signalTimeout: true });
  });

  test('a test plays mocks for workers, HTTP calls and sub-workflows, with retries and real scripts', async () => {
    const type = unique();
    const child = await engine.define([simple('inner', type)]);
    const name = await engine.define([
      simple('work', type),
      task('fetch', 'HTTP', { uri: 'http://127.0.0.1:1/', method: 'GET' }),
      subWorkflow('call', child),
      inline('sum', '$.a + $.b + $.c', { a: '${work.output.n}', b: '${fetch.output.n}', c: '${call.output.n}' }),
    ]);
    const workflow = await engine.post('/api/workflow/test', {
      name,
      taskRefToMockOutput: { work: [{ status: 'FAILED' }, { output: { n: 1 } }], fetch: [{ output: { n: 20 } }] },
      subWorkflowTestRequest: { call: { taskRefToMockOutput: { inner: [{ output: { n: 300 } }] } } },
    });
    expect(workflow).toMatchObject({ status: 'COMPLETED', output: { result: 321 }, tasks: { length: 5 } });
  });

  test("a test applies timeouts to a mock's times, and leaves nothing for workers when mocks run out", async () => {
    const type = await engine.defineTask({ timeoutSeconds: 10, responseTimeoutSeconds: 10 });
    const name = await engine.define([simple('work', type)]);
    const slow = await engine.post('/api/workflow/test', {
      name,
      taskRefToMockOutput: { work: [{ executionTime: 11_000 }] },
    });
    expect(slow.status).toBe('TIMED_OUT');
    const unmocked = await engine.post('/api/workflow/test', { name });
    expect([unmocked.status, ...outline(unmocked)]).toEqual(['RUNNING', 'work SCHEDULED']);
    expect([await engine.statusOf(unmocked.workflowId), await engine.poll(type)]).toEqual(['TERMINATED', []]);
  });

  test.each([
    [{ name: 'absent' }, 404, 'absent'],
    [
      { name: 'a', workflowDef: { name: 'a', tasks: [noop('n')] }, taskToDomain: { '*': 'a,\u0001http' } },
      400,
      'taskToDomain.*',
    ],
    [{ name: 'a', priority: 100 }, 400, 'priority'],
    [{ name: 'a', workflowDef: { name: 'a', tasks: [] } }, 400, 'workflowDef.tasks'],
    [
      { name: 'a', workflowDef: { name: 'a', tasks: [noop('n')] }, externalInputPayloadStoragePath: 'p' },
      400,
      'external',
    ],
  ])('the start %j is refused', async (request, status, message) => {
    expect((await engine.call('POST', '/api/workflow', request)).body).toMatchObject({
      status,
      message: expect.stringContaining(message),
    });
  });
});
