/** Starts whose fate is unclear, against a real server. */

import { once } from 'node:events';
import { expect, test } from 'vitest';
import { faultyGateway, isStart } from '../../support/faulty-gateway.js';
import {
  attachedEngine,
  attempt,
  calling,
  NOOP,
  newWorkflow,
  runsOf,
  seeThrough,
  settlingFor,
  slotOf,
  startLogOf,
  uniqueName,
} from '../harness.js';

const REPLY_LOST = { arrives: true, reset: true };
const ownerEmail = 'owner@example.com';
const EMOJI = {
  input: { text: '🐝' },
  workflowDef: { name: 'x', ownerEmail, tasks: [{ name: 'n', taskReferenceName: 'n', type: 'NOOP' }] },
};
const REQUEST_LOST = { reset: true };

export function lostReplies(server) {
  async function setUp(settings = {}) {
    const gateway = await faultyGateway(server.origin);
    const { starter } = await attachedEngine(gateway.url, { settings: { ...settlingFor(server), ...settings } });
    return { gateway, starter };
  }

  test.for([
    ['the reply is lost', REPLY_LOST, 1],
    ['a gateway answers 503 for a start that went through', { arrives: true, status: 503 }, 1],
    ['the request is lost', REQUEST_LOST, 2],
    ['a gateway answers 429', { status: 429 }, 2],
  ])('one workflow starts when %s', async ([, fault, requests]) => {
    const { gateway, starter } = await setUp();
    const name = await newWorkflow(server.api);
    const earlier = await server.api.post('/api/workflow', { name });
    gateway.failNextStart(fault);
    const slot = slotOf(name);
    const outcome = await seeThrough(starter, slot);
    expect(gateway.starts()).toHaveLength(requests);
    await expect
      .poll(async () => (await runsOf(server.api, name)).filter((run) => run.workflowId !== earlier))
      .toMatchObject([{ workflowId: outcome.workflowId, correlationId: slot.executionId }]);
  });

  test('a start of a name outside ASCII whose reply is lost is found, whatever other runs are known', async () => {
    const { gateway, starter } = await setUp();
    const known = [(await seeThrough(starter, slotOf(await newWorkflow(server.api)))).workflowId];
    const name = await newWorkflow(server.api, NOOP, uniqueName('prüfung'));
    gateway.failNextStart(REPLY_LOST);
    const { workflowId } = await seeThrough(starter, slotOf(name), startLogOf({ known }));
    expect(gateway.starts()).toHaveLength(2);
    await expect.poll(() => runsOf(server.api, name)).toMatchObject([{ workflowId }]);
  });

  test('a start that lands after its client gave up is found, not repeated', async () => {
    const { gateway, starter } = await setUp({
      'downbeat.conductor.request-timeout': '1s',
      'downbeat.conductor.settling-time': '30s',
    });
    const name = await newWorkflow(server.api);
    const lookedFor = new AbortController();
    gateway.faultFor = (request) => {
      if (request.path.endsWith('/correlated')) lookedFor.abort();
      return isStart(request) && { until: once(lookedFor.signal, 'abort') };
    };
    const outcome = await seeThrough(starter, slotOf(name));
    expect(gateway.starts()).toHaveLength(1);
    await expect.poll(() => runsOf(server.api, name)).toMatchObject([{ workflowId: outcome.workflowId }]);
  });

  test.for([
    ['a plain correlation id', 'nightly', ''],
    ['a correlation id that breaks the query', `it's "a, b" (c) AND d*;%/`, ''],
    ['a workflow name that breaks the query', 'nightly', ' (a, b) AND c'],
    ['a name and a correlation id outside ASCII', 'nächtlich', '_prüfung_検査'],
  ])('a start is told from the other runs of a schedule with %s', async ([, correlationId, suffix]) => {
    const { gateway, starter } = await setUp();
    const prefix = uniqueName();
    const name = await newWorkflow(server.api, NOOP, prefix + suffix);
    const slots = [0, 1, 2].map(() => slotOf(name, { correlationId }));
    const known = [(await seeThrough(starter, slots[0])).workflowId];
    for (const [index, fault] of [REPLY_LOST, REQUEST_LOST].entries()) {
      gateway.failNextStart(fault);
      known.unshift((await seeThrough(starter, slots[index + 1], startLogOf({ known }))).workflowId);
    }
    const runs = await Promise.all(known.toReversed().map((id) => server.api.get(`/api/workflow/${id}`)));
    expect(runs.map((run) => run.input._executionId)).toEqual(slots.map((slot) => slot.executionId));
    expect(runs.map((run) => run.correlationId)).toEqual(slots.map(() => correlationId));
    expect(gateway.starts()).toHaveLength(4);
    await expect.poll(() => runsOf(server.api, name)).toHaveLength(3);
  });

  test('a sub-workflow that inherited the marks is not taken for the run', async () => {
    const { gateway, starter } = await setUp();
    const inputParameters = { _executionId: '${workflow.input._executionId}' };
    const child = await newWorkflow(server.api);
    const name = await newWorkflow(server.api, calling(child, { inputParameters }));
    const [slot, startLog] = [slotOf(name), startLogOf()];
    gateway.failNextStart(REPLY_LOST);
    await attempt(starter, slot, startLog);
    await expect.poll(() => runsOf(server.api, child)).toMatchObject([{ correlationId: slot.executionId }]);
    const { workflowId } = await seeThrough(starter, slot, startLog);
    await expect.poll(() => runsOf(server.api, name)).toMatchObject([{ workflowId }]);
  });

  test('a run that was archived before it was looked for is not started again', async () => {
    const { gateway, starter } = await setUp();
    const name = await newWorkflow(server.api, NOOP);
    const [slot, startLog] = [slotOf(name), startLogOf()];
    gateway.failNextStart(REPLY_LOST);
    await attempt(starter, slot, startLog);
    await expect.poll(() => runsOf(server.api, name)).toMatchObject([{ status: 'COMPLETED' }]);
    await server.api.delete(`/api/workflow/${(await runsOf(server.api, name))[0].workflowId}/remove`);
    // Elasticsearch and OpenSearch keep a copy, and a SQL index only an entry.
    expect(await seeThrough(starter, slot, startLog)).toMatchObject(
      server.hasSearchServer
        ? { kind: 'started' }
        : { reason: expect.stringMatching(/^outcome unknown.*no longer has it/) },
    );
    expect(gateway.starts()).toHaveLength(1);
  });

  test('an inline definition is looked up under its own name', async () => {
    const { gateway, starter } = await setUp();
    const workflowDef = {
      name: uniqueName(),
      ownerEmail,
      tasks: [{ name: 'n', taskReferenceName: 'n', type: 'NOOP' }],
    };
    gateway.failNextStart(REPLY_LOST);
    const { workflowId } = await seeThrough(starter, slotOf('another_name', { workflowDef }));
    await expect.poll(() => runsOf(server.api, workflowDef.name)).toMatchObject([{ workflowId }]);
  });

  test.for([
    ['search', '/search', '{"totalHits":0,"results":[]}'],
    ['the correlated route', '/correlated', '{}'],
  ])('a run that %s misses is found by the other', async ([, route, body]) => {
    const { gateway, starter } = await setUp();
    const name = await newWorkflow(server.api, NOOP);
    gateway.faultFor = (request) =>
      isStart(request) ? REPLY_LOST : request.path.endsWith(route) && { status: 200, body };
    const { workflowId } = await seeThrough(starter, slotOf(name));
    await expect.poll(() => runsOf(server.api, name)).toMatchObject([{ workflowId }]);
  });

  test.for([
    ['names the workflow that is not defined', { name: 'not_defined' }, /404.*not_defined/],
    ['names the field of a bad definition', { workflowDef: { name: 'x', tasks: [] } }, /400.*tasks/],
    ['sees through a 500 for an unreadable definition', { workflowDef: { name: 'x', tasks: 'no' } }, /500.*parse/],
    [
      'sees through a 500 for a missing sub-workflow',
      {
        workflowDef: {
          name: 'x',
          ownerEmail,
          tasks: calling('gone', { taskReferenceName: 'c', subWorkflowParam: { name: 'gone' } }),
        },
      },
      /500.*gone/,
    ],
    ...(server.store === 'mysql'
      ? [['sees through a 500 for text that MySQL cannot hold', EMOJI, /500.*Incorrect string/]]
      : []),
  ])('a start that can never succeed is refused at once, and %s', async ([, request, reason]) => {
    const { starter } = await setUp();
    expect(await attempt(starter, slotOf('x', request), startLogOf())).toEqual({
      kind: 'refused',
      reason: expect.stringMatching(reason),
    });
  });
}
