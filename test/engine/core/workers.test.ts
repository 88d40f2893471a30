import { expect, test } from 'vitest';
import { ManualClock } from '../../support/manual-clock.js';
import { onEachStore } from '../../support/stores.js';
import { noop, outline, simple, suiteEngine, task, unique } from './workflows.js';

onEachStore('workers', (store) => {
  const clock = new ManualClock();
  const engine = suiteEngine(store, { clock });

  const startMany = async (type, count) => {
    const name = await engine.define([simple('work', type)]);
    return Promise.all(Array.from({ length: count }, () => engine.start(name)));
  };

  test('pollers at the same moment never get the same task', async () => {
    const type = unique();
    await startMany(type, 30);
    expect(await engine.get(`/api/tasks/queue/sizes?taskType=${type}&taskType=other`)).toEqual({
      [type]: 30,
      other: 0,
    });
    const polls = await Promise.all(Array.from({ length: 12 }, () => engine.poll(type, 'count=3')));
    const ids = polls.flat().map(({ taskId }) => taskId);
    expect([ids.length, new Set(ids).size]).toEqual([30, 30]);
    expect(await engine.get(`/api/tasks/queue/size?taskType=${type}`)).toBe(0);
  });

  test('a higher priority is polled first, and equal ones in the order of queueing', async () => {
    const type = unique();
    const name = await engine.define([simple('work', type)]);
    for (const [correlationId, priority] of [
      ['early', 0],
      ['urgent', 99],
      ['late', 0],
      ['middling', 5],
    ]) {
      await engine.start(name, { correlationId, priority });
      clock.advance(1);
    }
    const order = (await engine.poll(type, 'count=9')).map(({ correlationId }) => correlationId);
    expect(order).toEqual(['urgent', 'middling', 'early', 'late']);
  });

  test('a long poll is answered with a task that is queued while it waits', async () => {
    const type = unique();
    const waiting = engine.take(type);
    await expect.poll(() => engine.get(`/api/tasks/queue/polldata?taskType=${type}`)).toHaveLength(1);
    const [id] = await startMany(type, 1);
    expect((await waiting).workflowInstanceId).toBe(id);
  });

  test('a long poll with nothing to give ends empty', async () => {
    expect(await engine.get(`/api/tasks/poll/batch/${unique()}?timeout=50`)).toEqual([]);
  });

  test('update-v2 claims the next task after a final result, and only then', async () => {
    const type = unique();
    await startMany(type, 2);
    const report = ({ taskId }, more) =>
      engine.call('POST', '/api/tasks/update-v2', { taskId, workerId: 'w', ...more });
    const first = await engine.take(type);
    expect((await report(first, { status: 'IN_PROGRESS', extendLease: true })).status).toBe(204);
    const { body: second } = await report(first, { status: 'COMPLETED' });
    expect(second).toMatchObject({ status: 'IN_PROGRESS', workerId: 'w', taskType: type });
    expect((await report(second, { status: 'COMPLETED' })).status).toBe(204);
  });

  test('a concurrency limit holds across workflows, and frees a place when a task ends', async () => {
    const type = await engine.defineTask({ concurrentExecLimit: 2 });
    await startMany(type, 5);
    const taken = (await Promise.all([1, 2, 3].map(() => engine.poll(type, 'count=5')))).flat();
    expect(taken).toHaveLength(2);
    await engine.reply(taken[0]);
    expect(await engine.poll(type, 'count=5')).toHaveLength(1);
    await engine.delete(`/api/workflow/${taken[1].workflowInstanceId}`);
    expect(await engine.poll(type, 'count=5')).toHaveLength(1);
  });

  test('a rate limit counts polls in a sliding window', async () => {
    const type = await engine.defineTask({ rateLimitPerFrequency: 3, rateLimitFrequencyInSeconds: 10 });
    await startMany(type, 7);
    expect(await engine.poll(type, 'count=2')).toHaveLength(2);
    clock.advance(9999);
    expect(await engine.poll(type, 'count=9')).toHaveLength(1);
    clock.advance(1);
    expect(await engine.poll(type, 'count=9')).toHaveLength(2);
  });

  test('a task goes to the first domain that has been polled lately, or else to the last', async () => {
    const type = unique();
    const name = await engine.define([simple('work', type)]);
    const domainNow = async () =>
      (await engine.read(await engine.start(name, { taskToDomain: { '*': 'blue, green, NO_DOMAIN' } }))).tasks[0]
        .domain;
    expect(await domainNow()).toBeUndefined();
    await engine.poll(type, 'domain=green&workerid=w1');
    expect(await domainNow()).toBe('green');
    expect(await engine.get('/api/tasks/queue/all')).toMatchObject({ [type]: 1, [`green:${type}`]: 1 });
    expect(await engine.get(`/api/tasks/queue/polldata?taskType=${type}`)).toEqual([
      { queueName: type, domain: 'green', workerId: 'w1', lastPollTime: clock.now() },
    ]);
    clock.advance(10_000);
    expect(await domainNow()).toBeUndefined();
  });

  test('log lines are kept as sent, raw or quoted, and only the latest thousand', async () => {
    const type = unique();
    await startMany(type, 1);
    const { taskId } = await engine.take(type);
    const lines = async () => (await engine.get(`/api/tasks/${taskId}/log`)).map(({ log }) => log);
    expect((await engine.call('GET', `/api/tasks/${taskId}/log`)).status).toBe(204);
    await engine.post(`/api/tasks/${taskId}/log`, 'raw {text');
    await engine.post(`/api/tasks/${taskId}/log`, '"quoted \\u0000"');
    await engine.reply({ taskId }, 'COMPLETED', { logs: [{ log: 'with the result' }] });
    expect(await lines()).toEqual(['raw {text', 'quoted \0', 'with the result']);
    await engine.reply({ taskId }, 'COMPLETED', { logs: Array.from({ length: 999 }, (_, n) => ({ log: `${n}` })) });
    const kept = await lines();
    expect([kept.length, kept[0], kept.at(-1)]).toEqual([1000, 'with the result', '998']);
  });

  test('an update by reference merges into the output, and says when no such task is open', async () => {
    const id = await engine.run([task('gate', 'WAIT'), noop('after')]);
    const taskId = await engine.post(`/api/tasks/${id}/gate/IN_PROGRESS`, { a: 1 });
    expect(await engine.post(`/api/tasks/${id}/after/COMPLETED`, {})).toBe('');
    expect(outline(await engine.post(`/api/tasks/${id}/gate/COMPLETED/sync`, { b: 2 }))).toEqual([
      'gate COMPLETED',
      'after COMPLETED',
    ]);
    expect((await engine.get(`/api/tasks/${taskId}`)).outputData).toEqual({ a: 1, b: 2 });
    expect((await engine.call('POST', `/api/tasks/${id}/gate/COMPLETED/sync`, {})).status).toBe(404);
  });

  test('odd names and values come back unchanged', async () => {
    const type = `${unique()} a/b+c%d 日本`;
    const odd = { nul: 'a\0b', lone: '\ud800', long: 9_223_372_036_854_775_807n };
    const id = await engine.run([task('constructor', 'SIMPLE', { all: '${workflow.input}' }, { name: type })], {
      input: odd,
    });
    const taken = await engine.take(type);
    expect(taken.inputData).toEqual({ all: odd });
    await engine.reply(taken, 'FAILED_WITH_TERMINAL_ERROR', { outputData: odd, reasonForIncompletion: odd.nul });
    expect(await engine.read(id)).toMatchObject({
      input: odd,
      output: odd,
      tasks: [{ reasonForIncompletion: odd.nul }],
    });
  });

  test.each([
    [{ taskId: 'nothing', status: 'COMPLETED' }, 404, 'No such task'],
    [{ taskId: `${'0'.repeat(32)}-1`, status: 'COMPLETED' }, 404, 'No such task'],
    [{ taskId: 'x' }, 400, 'status: is required'],
    [{ taskId: 'x', status: 'DONE' }, 400, 'status'],
    [{ taskId: 'x', status: 'IN_PROGRESS', callbackAfterSeconds: -1 }, 400, 'callbackAfterSeconds'],
    [
      { taskId: 'x', status: 'COMPLETED', externalOutputPayloadStoragePath: 's3://a' },
      400,
      'no external payload storage',
    ],
  ])('the result %j is refused', async (result, status, message) => {
    expect((await engine.call('POST', '/api/tasks', result)).body).toMatchObject({
      status,
      message: expect.stringContaining(message),
    });
  });

  test("no worker can poll the engine's own queues", async () => {
    expect((await engine.call('GET', '/api/tasks/poll/%01script:')).status).toBe(400);
    expect((await engine.call('GET', '/api/tasks/poll/x?domain=%01http')).status).toBe(400);
  });
});
