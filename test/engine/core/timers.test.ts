import { expect, test } from 'vitest';
import { retryDelaySeconds } from '../../../src/engine/decider/retries.js';
import { taskDef } from '../../../src/wire/definitions.js';
import { eventually } from '../../support/eventually.js';
import { ManualClock } from '../../support/manual-clock.js';
import { onEachStore } from '../../support/stores.js';
import { noop, outline, simple, subWorkflow, suiteEngine, task, unique } from './workflows.js';

test.each([
  [{ retryLogic: 'FIXED' }, [10, 10, 10]],
  [{ retryLogic: 'LINEAR_BACKOFF', backoffScaleFactor: 3 }, [30, 90, 150_000]],
  [{ retryLogic: 'EXPONENTIAL_BACKOFF' }, [10, 40, 2 ** 31 - 1]],
  [{ retryLogic: 'EXPONENTIAL_BACKOFF', maxRetryDelaySeconds: 25 }, [10, 25, 25]],
])('%j delays the 1st, 3rd and 5,000th retry by %j seconds', (given, expected) => {
  const definition = taskDef.parse({ name: 'a', retryDelaySeconds: 10, ...given });
  expect([1, 3, 5000].map((retry) => retryDelaySeconds(definition, retry))).toEqual(expected);
});

onEachStore('timers', (store) => {
  const clock = new ManualClock();
  const engine = suiteEngine(store, { clock });

  /** Moves the clock, and returns once a timer set for the new time has fired, and so all earlier ones. */
  const pass = async (seconds) => {
    const marker = await engine.run([task('nap', 'WAIT', { duration: `${seconds}s` })]);
    clock.advance(seconds * 1000);
    await eventually(clock, () => engine.statusOf(marker)).toBe('COMPLETED');
  };
  const tasksOf = async (id) => outline(await engine.read(id));

  test('a worker without a definition gets three retries, a minute apart', async () => {
    const type = unique();
    const id = await engine.run([simple('work', type)]);
    for (let retry = 0; retry < 3; retry++) {
      await engine.work(type, 'FAILED');
      await pass(59);
      expect(await engine.poll(type)).toEqual([]);
      await pass(1);
    }
    await engine.work(type, 'FAILED');
    expect(await engine.read(id)).toMatchObject({ status: 'FAILED', failedTaskNames: [type], tasks: { length: 4 } });
  });

  test('a start delay holds a task back, and the poll timeout counts from its end', async () => {
    const type = await engine.defineTask({ pollTimeoutSeconds: 5, timeoutPolicy: 'RETRY', retryCount: 1 });
    const id = await engine.run([simple('work', type, { startDelay: 30 })]);
    await pass(29);
    expect(await engine.poll(type)).toEqual([]);
    await pass(1);
    await pass(4);
    expect(await tasksOf(id)).toEqual(['work SCHEDULED']);
    await pass(1);
    expect(await tasksOf(id)).toEqual(['work TIMED_OUT', 'work SCHEDULED']);
  });

  test('extending the lease puts off the response timeout, but not the timeout', async () => {
    const type = await engine.defineTask({ responseTimeoutSeconds: 10, timeoutSeconds: 25, retryCount: 3 });
    const id = await engine.run([simple('work', type)]);
    const taken = await engine.take(type);
    for (let beat = 0; beat < 2; beat++) {
      await pass(9);
      await engine.reply(taken, 'IN_PROGRESS', { extendLease: true });
    }
    expect(await tasksOf(id)).toEqual(['work IN_PROGRESS']);
    await pass(7);
    expect(await engine.read(id)).toMatchObject({
      status: 'TIMED_OUT',
      reasonForIncompletion: expect.stringContaining('timeoutSeconds is 25'),
    });
  });

  test('the total timeout ends the retries', async () => {
    const type = await engine.defineTask({
      retryCount: 9,
      retryDelaySeconds: 20,
      totalTimeoutSeconds: 30,
      timeoutPolicy: 'RETRY',
    });
    const id = await engine.run([simple('work', type)]);
    await engine.work(type, 'FAILED');
    await pass(20);
    await engine.work(type, 'FAILED');
    await pass(10);
    expect(await tasksOf(id)).toEqual(['work FAILED', 'work FAILED', 'work TIMED_OUT']);
    expect(await engine.statusOf(id)).toBe('TIMED_OUT');
  });

  test('ALERT_ONLY lets a task outlive its timeout', async () => {
    const type = await engine.defineTask({ pollTimeoutSeconds: 1, timeoutPolicy: 'ALERT_ONLY' });
    const id = await engine.run([simple('work', type)]);
    await pass(100);
    expect(await tasksOf(id)).toEqual(['work SCHEDULED']);
  });

  test("a pause holds back a task's timeout, and resuming restarts the workflow's", async () => {
    const type = await engine.defineTask({ responseTimeoutSeconds: 5, retryCount: 1 });
    const id = await engine.run([simple('work', type)], {}, { timeoutSeconds: 20, timeoutPolicy: 'TIME_OUT_WF' });
    await engine.take(type);
    await engine.put(`/api/workflow/${id}/pause`);
    await pass(15);
    expect(await tasksOf(id)).toEqual(['work IN_PROGRESS']);
    await engine.put(`/api/workflow/${id}/resume`);
    await pass(19);
    expect(await tasksOf(id)).toEqual(['work TIMED_OUT', 'work SCHEDULED']);
    await pass(1);
    expect(await engine.statusOf(id)).toBe('TIMED_OUT');
  });

  test("a child's timeout times out its parent, whose failure workflow is named by an expression", async () => {
    const child = await engine.define([task('gate', 'HUMAN')], { timeoutSeconds: 5, timeoutPolicy: 'TIME_OUT_WF' });
    const handler = await engine.define([noop('undo')], {
      outputParameters: { saw: '${workflow.input.failureStatus}' },
    });
    const id = await engine.run(
      [subWorkflow('call', child)],
      { input: { handler } },
      { failureWorkflow: '${workflow.input.handler}' },
    );
    await pass(5);
    const { status, output } = await engine.read(id);
    expect(status).toBe('TIMED_OUT');
    expect((await engine.read(output['conductor.failure_workflow'])).output).toEqual({ saw: 'TIMED_OUT' });
  });

  test('each timer of a wide fork fires at its own time', async () => {
    const forkTaskInputs = Array.from({ length: 120 }, (_, index) => ({ duration: `${index + 1}s` }));
    const id = await engine.run([
      task('fan', 'FORK_JOIN_DYNAMIC', { forkTaskType: 'WAIT', forkTaskInputs }),
      task('join', 'JOIN'),
    ]);
    await engine.post(`/api/tasks/${id}/_WAIT_119/COMPLETED`, {});
    await pass(7);
    expect((await tasksOf(id)).filter((line) => /^_WAIT.*COMPLETED/.test(line))).toHaveLength(8);
    await pass(112);
    expect((await engine.ended(id)).status).toBe('COMPLETED');
  });
});
