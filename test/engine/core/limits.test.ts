import { expect, test } from 'vitest';
import { onEachStore } from '../../support/stores.js';
import {
  forkAndJoin,
  forkOver,
  inline,
  loop,
  noop,
  outline,
  simple,
  subWorkflow,
  suiteEngine,
  task,
  testEngine,
  unique,
} from './workflows.js';

const numbers = (length) => Array.from({ length }, (_, index) => index);

onEachStore('large and runaway workflows', (store) => {
  const engine = suiteEngine(store, { settings: { 'downbeat.engine.max-tasks': 3000 } });
  const failure = async (...definition) => {
    const { status, reasonForIncompletion } = await engine.ended(await engine.run(...definition));
    expect(status).toBe('FAILED');
    return reasonForIncompletion;
  };

  test('a loop over thousands of items completes with every pass in its output', async () => {
    const body = [task('keep', 'SET_VARIABLE', { last: '${each.output.loopItem}' })];
    const id = await engine.run([loop('each', 'true', body, { items: '${workflow.input.items}' })], {
      input: { items: numbers(2000) },
    });
    const { variables, tasks } = await engine.ended(id);
    expect([variables, Object.keys(tasks[0].outputData).length]).toEqual([{ last: 1999 }, 2003]);
  });

  test('a wide fork joins the output of every worker', async () => {
    const type = unique();
    const id = await engine.run(forkOver({ forkTaskName: type, forkTaskInputs: numbers(300) }));
    const taken = await engine.poll(type, 'count=300');
    await Promise.all(taken.map((each) => engine.reply(each, 'COMPLETED', { outputData: each.inputData })));
    const { output } = await engine.ended(id);
    expect(Object.values(output).map(({ input }) => input)).toEqual(numbers(300));
  });

  test('a fork into more sub-workflows than one commit may begin completes', async () => {
    const child = await engine.define([noop('a'), noop('b')]);
    const { status, output } = await engine.ended(
      await engine.run(forkOver({ forkTaskWorkflow: child, forkTaskInputs: numbers(1500) })),
    );
    expect([status, Object.keys(output).length]).toEqual(['COMPLETED', 1500]);
  });

  test('an endless loop of instant tasks fails at the limit on tasks', async () => {
    expect(await failure([loop('ever', 'true', [noop('spin')])])).toContain('at most 3000 tasks');
  });

  test('other workflows go on beside one that loops for ever, and beside one that starts itself for ever', async () => {
    const own = await testEngine({ store });
    const spinning = await own.run([loop('ever', 'true', [noop('spin')], { inputParameters: { keepLastN: 2 } })]);
    await own.run([task('again', 'START_WORKFLOW', { startWorkflow: { name: 'chain' } })], {}, { name: 'chain' });
    expect((await own.ended(await own.run([inline('sum', '1 + 1')]))).output).toEqual({ result: 2 });
    await own.delete(`/api/workflow/${spinning}`);
    expect((await own.read(spinning)).tasks.length).toBeLessThanOrEqual(3);
  });

  test('a workflow that is its own sub-workflow fails at the limit on depth', async () => {
    const name = unique();
    expect(await failure([subWorkflow('call', name)], {}, { name })).toContain('Sub workflow');
    expect((await engine.get(`/api/workflow/search?size=0&query=workflowType=${name}`)).totalHits).toBe(51);
  });

  test('a workflow that is its own failure workflow stops at the limit on depth', async () => {
    const name = unique();
    await failure([task('stop', 'TERMINATE', { terminationStatus: 'FAILED' })], {}, { name, failureWorkflow: name });
    expect((await engine.get(`/api/workflow/search?size=0&query=workflowType=${name}`)).totalHits).toBeLessThanOrEqual(
      51,
    );
  });

  test('a value that doubles in each pass fails its task', async () => {
    const grow = task('grow', 'SET_VARIABLE', { text: '${workflow.variables.text}'.repeat(64) });
    expect(await failure([loop('ever', 'true', [grow])])).toMatch(/characters|large/);
  });

  test('a task that reads its running loop keeps what it saw', async () => {
    const id = await engine.run([
      loop('each', '$.each.iteration < 2', [task('look', 'SET_VARIABLE', { saw: '${each.output}' })]),
    ]);
    expect((await engine.ended(id)).variables).toEqual({ saw: { iteration: 2, 1: { look: {} } } });
  });

  test('a loop inside a loop runs in full for each outer pass', async () => {
    const id = await engine.run([
      loop('outer', '$.outer.iteration < 2', [loop('inner', '$.inner.iteration < 2', [noop('n')])]),
    ]);
    expect(
      outline(await engine.ended(id))
        .map((line) => line.split(' ')[0])
        .join(' '),
    ).toBe('outer inner__1 n__1 n__2 inner__2 n__1 n__2');
  });

  test('a join on a task that can no longer run fails instead of hanging', async () => {
    const [fork, join] = forkAndJoin([noop('a')]);
    expect(await failure([fork, { ...join, joinOn: ['a', 'later'] }, noop('later')])).toContain(
      'later, which will never run',
    );
  });

  test('a join waits for a branch that is retrying', async () => {
    const type = await engine.defineTask({ retryCount: 1, retryDelaySeconds: 0 });
    const id = await engine.run(forkAndJoin([simple('a', type)], [noop('b')]));
    await engine.work(type, 'FAILED');
    await engine.work(type);
    expect((await engine.ended(id)).status).toBe('COMPLETED');
  });

  test.each([
    [{ forkTaskName: 'a', forkTaskInputs: numbers(10_001) }, 'at most 10000 tasks'],
    [{ forkTaskType: 'EVENT', forkTaskInputs: [1] }, '--conductor'],
    [{ forkTaskType: 'DO_WHILE', forkTaskInputs: [1] }, 'use a SUB_WORKFLOW'],
    [{ forkTaskInputs: 'none' }, 'forkTaskInputs: must be a list'],
  ])('a dynamic fork that cannot be made says why (%#)', async (input, reason) => {
    expect(await failure(forkOver(input))).toContain(reason);
  });

  test('a missing failure workflow is named in the output', async () => {
    const id = await engine.run(
      [task('stop', 'TERMINATE', { terminationStatus: 'FAILED' })],
      {},
      { failureWorkflow: 'absent' },
    );
    expect((await engine.read(id)).output['conductor.failure_workflow']).toContain('absent could not be started');
  });
});
