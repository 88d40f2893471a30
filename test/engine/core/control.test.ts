import { expect, test } from 'vitest';
import { onEachStore } from '../../support/stores.js';
import { forkAndJoin, loop, noop, outline, simple, subWorkflow, suiteEngine, task, unique } from './workflows.js';

onEachStore('controlling workflows', (store) => {
  const engine = suiteEngine(store);
  const FATAL = 'FAILED_WITH_TERMINAL_ERROR';
  const statusFor = async (method, path, body) => (await engine.call(method, `/api/workflow/${path}`, body)).status;
  const rerunFrom = async (id, ref, holder = id) => {
    const { taskId } = (await engine.read(holder)).tasks.find((each) => each.referenceTaskName === ref);
    return engine.post(`/api/workflow/${id}/rerun`, { reRunFromTaskId: taskId });
  };

  test('a skipped task is passed over, with the output that was given for it', async () => {
    const id = await engine.run(
      [task('gate', 'WAIT'), simple('work', unique()), noop('last')],
      {},
      { outputParameters: { n: '${work.output.n}' } },
    );
    await engine.put(`/api/workflow/${id}/skiptask/work`, { taskOutput: { n: 1 } });
    expect([await statusFor('PUT', `${id}/skiptask/gate`), await statusFor('PUT', `${id}/skiptask/none`)]).toEqual([
      409, 404,
    ]);
    const workflow = await engine.post(`/api/tasks/${id}/gate/COMPLETED/sync`, {});
    expect(outline(workflow)).toEqual(['gate COMPLETED', 'work SKIPPED', 'last COMPLETED']);
    expect(workflow.output).toEqual({ n: 1 });
  });

  test('what does not fit the status is refused, and changes nothing', async () => {
    const type = unique();
    const id = await engine.run([simple('work', type)]);
    expect([
      await statusFor('PUT', `${id}/resume`),
      await statusFor('POST', `${id}/retry`),
      await statusFor('POST', `${id}/rerun`),
    ]).toEqual([409, 404, 409]);
    await engine.work(type, FATAL);
    const failed = await engine.read(id);
    expect([
      await statusFor('DELETE', id),
      await statusFor('PUT', `decide/${id}`),
      await statusFor('POST', `${id}/rerun`, { reRunFromTaskId: 'x', workflowInput: { a: 1 } }),
    ]).toEqual([200, 200, 404]);
    expect(await engine.read(id)).toEqual(failed);
    expect(await statusFor('PUT', 'absent/pause')).toBe(404);
  });

  test('a retried workflow has no end time until it ends again', async () => {
    const id = await engine.run([task('gate', 'WAIT')]);
    await engine.delete(`/api/workflow/${id}?reason=no`);
    await engine.post(`/api/workflow/${id}/retry`);
    const workflow = await engine.read(id);
    expect([workflow.endTime, workflow.reasonForIncompletion, ...outline(workflow)]).toEqual([
      0,
      undefined,
      'gate CANCELED',
      'gate IN_PROGRESS',
    ]);
  });

  test('a reply to a task from before a restart finds no task, and its log has gone', async () => {
    const type = unique();
    const id = await engine.run([simple('work', type)]);
    const old = await engine.take(type);
    await engine.post(`/api/tasks/${old.taskId}/log`, 'line');
    await engine.delete(`/api/workflow/${id}`);
    await engine.post(`/api/workflow/${id}/restart`);
    await expect(engine.reply(old)).rejects.toThrow('404');
    expect(await engine.get(`/api/tasks/${old.taskId}/log`)).toBe('');
    expect(outline(await engine.read(id))).toEqual(['work SCHEDULED']);
  });

  test('a rerun inside a fork repeats its branch and what follows the join, and no other branch', async () => {
    const [left, right] = [unique(), unique()];
    const id = await engine.run([...forkAndJoin([simple('a', left), noop('a2')], [simple('b', right)]), noop('last')]);
    await engine.work(left);
    await engine.work(right);
    await rerunFrom(id, 'a');
    expect(outline(await engine.read(id))).toEqual([
      'fork COMPLETED',
      'a SCHEDULED',
      'b COMPLETED',
      'join IN_PROGRESS',
    ]);
    await engine.work(left);
    expect(outline(await engine.ended(id)).slice(3)).toEqual(['join COMPLETED', 'a2 COMPLETED', 'last COMPLETED']);
  });

  test('a rerun inside a loop goes on from that iteration', async () => {
    const type = unique();
    const id = await engine.run(
      [loop('each', '$.each.iteration < 3', [noop('n'), simple('work', type)]), noop('last')],
      {},
      { outputParameters: { all: '${each.output}' } },
    );
    for (const n of [1, 2, 3]) await engine.work(type, 'COMPLETED', { n });
    await engine.ended(id);
    await rerunFrom(id, 'work__2');
    for (const n of [20, 30]) await engine.work(type, 'COMPLETED', { n });
    const { output, tasks } = await engine.ended(id);
    const pass = (n) => ({ n: {}, work: { n } });
    expect([output.all, tasks.length]).toEqual([{ iteration: 3, 1: pass(1), 2: pass(20), 3: pass(30) }, 8]);
  });

  test("a rerun from a grandchild's task revives the whole line", async () => {
    const type = unique();
    const middle = await engine.define([subWorkflow('call', await engine.define([simple('work', type)]))]);
    const id = await engine.run([subWorkflow('call', middle), noop('last')]);
    const taken = await engine.take(type);
    await engine.reply(taken, FATAL);
    expect(await engine.statusOf(id)).toBe('FAILED');
    await rerunFrom(id, 'work', taken.workflowInstanceId);
    expect(await engine.read(id)).toMatchObject({ status: 'RUNNING', endTime: 0 });
    await engine.work(type);
    expect(outline(await engine.ended(id))).toEqual(['call COMPLETED', 'last COMPLETED']);
  });

  test('a bulk request reports on each workflow', async () => {
    const name = await engine.define([task('gate', 'WAIT')]);
    const ids = [await engine.start(name), await engine.start(name)];
    const steps = [
      ['put', 'pause', 'PAUSED'],
      ['put', 'resume', 'RUNNING'],
      ['post', 'terminate?reason=all', 'TERMINATED'],
      ['post', 'retry', 'RUNNING'],
      ['post', 'terminate', 'TERMINATED'],
      ['post', 'restart', 'RUNNING'],
    ];
    for (const [verb, action, status] of steps) {
      const reply = await engine[verb](`/api/workflow/bulk/${action}`, [...ids, 'absent']);
      expect(reply).toEqual({ bulkSuccessfulResults: ids, bulkErrorResults: { absent: 'No such workflow: absent' } });
      expect(await Promise.all(ids.map(engine.statusOf))).toEqual([status, status]);
    }
    expect(await statusFor('PUT', 'bulk/pause', [])).toBe(400);
  });
});
