/** What the scheduler relies on in any engine. `setUp` answers `{starter, api}`. */

import { expect, test } from 'vitest';
import { NOOP, newWorkflow, runsOf, seeThrough, slotOf, startLogOf } from '../harness.js';

export function starterContract(setUp, { isIndexed = true, text = 'žluť 🐝' } = {}) {
  const started = async (starter, name) => (await seeThrough(starter, slotOf(name))).workflowId;

  test('it has capacity while the engine is up', async () => {
    const { starter } = await setUp();
    await expect.poll(() => starter.capacity()).toBeGreaterThan(0);
  });

  test('a start carries its request, with long integers exact', async () => {
    const { starter, api } = await setUp();
    const request = { correlationId: 'c-1', priority: 7, taskToDomain: { '*': 'eu' } };
    const slot = slotOf(await newWorkflow(api), { ...request, input: { id: 9007199254740993n, text } });
    const { workflowId } = await seeThrough(starter, slot);
    expect(await api.get(`/api/workflow/${workflowId}`)).toMatchObject({ ...request, input: slot.request.input });
  });

  test('version 0 means the latest', async () => {
    const { starter, api } = await setUp();
    expect((await seeThrough(starter, slotOf(await newWorkflow(api), { version: 0 }))).kind).toBe('started');
  });

  test('outcomes come in the order of the starts, and a refusal does not keep the others', async () => {
    const { starter, api } = await setUp();
    const [name, startLog] = [await newWorkflow(api), startLogOf()];
    const slots = [slotOf(name), slotOf('not_defined'), slotOf(name), slotOf(name, { version: 9 })];
    const first = await starter.start(slots, startLog);
    const outcomes = await Promise.all(
      first.map((outcome, index) =>
        outcome.kind === 'deferred' ? seeThrough(starter, slots[index], startLog) : outcome,
      ),
    );
    expect(outcomes.map(({ kind }) => kind)).toEqual(['started', 'refused', 'started', 'refused']);
    expect(outcomes[1].reason).toContain('not_defined');
    const third = await api.get(`/api/workflow/${outcomes[2].workflowId}`);
    expect(third.input._executionId).toBe(slots[2].executionId);
  });

  test('a start that is taken up by another node is the same start', async () => {
    const { starter, api } = await setUp({
      'downbeat.conductor.settling-time': '3s',
      'downbeat.conductor.request-timeout': '5s',
    });
    const [slot, startLog] = [slotOf(await newWorkflow(api)), startLogOf()];
    const outcome = await seeThrough(starter, slot, startLog);
    startLog.sentAt.set(slot.executionId, Date.now());
    expect(await seeThrough(starter, slot, startLog)).toEqual(outcome);
    if (isIndexed) await expect.poll(() => runsOf(api, slot.request.name)).toHaveLength(1);
  });

  test('statuses are current, and leave out a workflow that is gone', async () => {
    const { starter, api } = await setUp();
    const name = await newWorkflow(api);
    const [running, paused] = [await started(starter, name), await started(starter, name)];
    const completed = await started(starter, await newWorkflow(api, NOOP));
    await api.put(`/api/workflow/${paused}/pause`);
    await expect
      .poll(async () => Object.fromEntries(await starter.statuses([running, paused, completed, 'gone'])))
      .toEqual({ [running]: 'RUNNING', [paused]: 'PAUSED', [completed]: 'COMPLETED' });
  });

  test('terminating ends a running workflow with the reason', async () => {
    const { starter, api } = await setUp();
    const id = await started(starter, await newWorkflow(api));
    await starter.terminate(id, 'Overtaken by 100% & more');
    expect(await api.get(`/api/workflow/${id}`)).toMatchObject({
      status: 'TERMINATED',
      reasonForIncompletion: expect.stringContaining('Overtaken by 100% & more'),
    });
  });

  test('terminating leaves a failed workflow failed, and minds none that is gone', async () => {
    const { starter, api } = await setUp();
    const fail = { name: 'fail', type: 'TERMINATE', inputParameters: { terminationStatus: 'FAILED' } };
    const id = await started(starter, await newWorkflow(api, [fail]));
    await expect.poll(async () => (await starter.statuses([id])).get(id)).toBe('FAILED');
    await starter.terminate(id, 'Too late');
    await starter.terminate('gone', 'Too late');
    expect((await starter.statuses([id])).get(id)).toBe('FAILED');
  });
}
