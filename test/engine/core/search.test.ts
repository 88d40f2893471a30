import { beforeAll, expect, test } from 'vitest';
import { ManualClock } from '../../support/manual-clock.js';
import { onEachStore } from '../../support/stores.js';
import { noop, suiteEngine, task } from './workflows.js';

onEachStore('finding workflows', (store) => {
  const clock = new ManualClock('2027-01-04T00:00:00Z');
  const engine = suiteEngine(store, { clock });
  const ids = {};
  const labelOf = (id) => Object.keys(ids).find((label) => ids[label] === id);
  const search = (parameters) => engine.call('GET', `/api/workflow/search?${new URLSearchParams(parameters)}`);

  beforeAll(async () => {
    await engine.define([noop('only')], { name: 'quick' });
    await engine.define([task('gate', 'WAIT')], { name: 'slow' });
    for (const [label, name, correlationId] of [
      ['a', 'quick', 'x'],
      ['b', 'slow', 'x'],
      ['c', 'slow', 'x'],
      ['d', 'quick'],
      ['e', 'slow', 'y'],
    ]) {
      ids[label] = await engine.start(name, { correlationId, input: { list: [1, 'two'] } });
      clock.advance(1000);
    }
    await engine.delete(`/api/workflow/${ids.b}?reason=enough`);
  });

  test.each([
    [{}, 'edcba', 5],
    [{ start: 1, size: 2 }, 'dc', 5],
    [{ size: 0 }, '', 5],
    [{ start: 9 }, '', 5],
    [{ sort: 'endTime:DESC' }, 'bdaec', 5],
    [{ sort: 'workflowType:ASC|startTime:DESC' }, 'daecb', 5],
    [{ query: 'workflowType=slow and status IN (running, TERMINATED)', sort: 'ASC' }, 'bce', 3],
    [{ query: 'status=RUNNING AND status=COMPLETED' }, '', 0],
    [{ query: 'status != COMPLETED' }, 'ecb', 3],
    [{ query: 'endTime<9223372036854775807' }, 'dba', 3],
    [{ query: 'startTime>2027-01-04T00:00:02Z' }, 'ed', 2],
    [{ query: 'correlationId="x" AND workflowType IN (slow, other) AND version=1', sort: 'endTime:ASC' }, 'bc', 2],
    [{ query: 'correlationId=""' }, 'd', 1],
    [{ query: 'parentWorkflowId="" AND correlationId != x' }, 'ed', 2],
    [{ freeText: 'y' }, 'e', 1],
    [{ freeText: '*', query: 'quick' }, 'da', 2],
  ])('%j finds "%s" of %i', async (parameters, labels, totalHits) => {
    const { body } = await search(parameters);
    expect([body.results.map(({ workflowId }) => labelOf(workflowId)).join(''), body.totalHits]).toEqual([
      labels,
      totalHits,
    ]);
  });

  test("a hit has Conductor's ISO times and map text", async () => {
    const { body } = await search({ query: `workflowId=${ids.b}` });
    expect(body.results).toMatchObject([
      {
        workflowType: 'slow',
        status: 'TERMINATED',
        startTime: '2027-01-04T00:00:01.000Z',
        endTime: '2027-01-04T00:00:05.000Z',
        executionTime: 4000,
        input: '{list=[1, two]}',
        output: '{}',
        parentWorkflowId: '',
        reasonForIncompletion: 'enough',
      },
    ]);
  });

  test.each([
    [{ query: 'workflowTyp=a' }, 'use one of workflowId, workflowType'],
    [{ query: 'status=DONE' }, 'status must be one of'],
    [{ query: 'startTime>yesterday' }, 'epoch milliseconds'],
    [{ sort: 'input:ASC' }, 'sort:'],
    [{ size: 5001 }, 'size:'],
  ])('%j is refused', async (parameters, message) => {
    expect((await search(parameters)).body).toMatchObject({ status: 400, message: expect.stringContaining(message) });
  });

  test('correlated and running workflows are the unfinished ones, unless closed ones are asked for', async () => {
    const labels = (workflows) => workflows.map(({ workflowId }) => labelOf(workflowId)).join('');
    expect(labels(await engine.get('/api/workflow/slow/correlated/x'))).toBe('c');
    expect(await engine.get('/api/workflow/slow/correlated/x?includeClosed=True&includeTasks=true')).toMatchObject([
      { workflowId: ids.b, tasks: { length: 1 } },
      { workflowId: ids.c },
    ]);
    const { x, y, z } = await engine.post('/api/workflow/slow/correlated', ['x', 'y', 'z']);
    expect([x, y, z].map(labels)).toEqual(['c', 'e', '']);
    expect(await engine.get('/api/workflow/running/slow?version=1')).toEqual([ids.c, ids.e]);
  });

  test('tasks, output and variables are shown on request', async () => {
    expect((await engine.get(`/api/workflow/${ids.a}?includeTasks=false`)).tasks).toEqual([]);
    const brief = { workflowId: ids.a, correlationId: 'x', status: 'COMPLETED' };
    expect(await engine.get(`/api/workflow/${ids.a}/status`)).toEqual(brief);
    expect(await engine.get(`/api/workflow/${ids.a}/status?includeOutput=true&includeVariables=true`)).toEqual({
      ...brief,
      output: {},
      variables: {},
    });
  });
});
