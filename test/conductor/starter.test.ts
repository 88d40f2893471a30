/** The attached starter's pacing and its counting of time. A second Downbeat is the server, and the clock is ours. */

import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { HOUR, MINUTE, SECOND } from '../../src/common/clock.js';
import { settlementOf } from '../../src/scheduler/firing/settlement.js';
import { testApp } from '../support/app.js';
import { eventually } from '../support/eventually.js';
import { faultyGateway, isStart } from '../support/faulty-gateway.js';
import { ManualClock } from '../support/manual-clock.js';
import { attachedEngine, attempt, newWorkflow, runsOf, slotOf, startLogOf } from './harness.js';

const isLookUp = ({ path }) => /search|correlated/.test(path);
const NOTHING_FOUND = ({ path }) => ({
  status: 200,
  body: path.endsWith('search') ? '{"totalHits":0,"results":[]}' : '{}',
});

async function setUp(settings = {}) {
  const clock = new ManualClock(Date.now());
  const server = await testApp();
  const gateway = await faultyGateway(server.url);
  const engine = await attachedEngine(gateway.url, { clock, settings });
  const name = await newWorkflow(server);
  const known = [];
  const startLog = startLogOf({ clock, known });
  const slot = slotOf(name);
  const tryAfter = (ms) => {
    clock.advance(ms);
    return attempt(engine.starter, slot, startLog);
  };
  const untilHealthy = (healthy) => eventually(clock, () => engine.health().healthy).toBe(healthy);
  return { ...engine, clock, server, gateway, name, known, startLog, slot, tryAfter, untilHealthy };
}

function gate() {
  const controller = new AbortController();
  return { opened: once(controller.signal, 'abort'), open: () => controller.abort() };
}

describe('sending', () => {
  test('a herd goes over a few kept-alive connections, each start noted in a small group just before', async () => {
    const { starter, gateway, name, startLog, events } = await setUp({ 'downbeat.conductor.concurrency': 4 });
    const calls = [];
    events.on('conductorCalled', (call) => calls.push(call));
    let mostAhead = 0;
    gateway.faultFor = () => {
      mostAhead = Math.max(mostAhead, startLog.sentAt.size - gateway.starts().filter(({ done }) => done).length);
    };
    const outcomes = await starter.start(
      Array.from({ length: 100 }, () => slotOf(name)),
      startLog,
    );
    expect(new Set(outcomes.map(({ workflowId }) => workflowId)).size).toBe(100);
    expect(mostAhead).toBe(4);
    expect(gateway.connections).toBeLessThan(20);
    expect(calls.filter(({ operation, status }) => operation === 'start' && status === 200)).toHaveLength(100);
  });

  test('the starts of one schedule arrive in order, across batches', async () => {
    const { starter, gateway, name, startLog } = await setUp();
    const slots = [0, 1, 2, 3, 4, 5].map((index) => slotOf(name, { input: { _startedByScheduler: 's', index } }));
    const arrivals = [];
    gateway.faultFor = (request) => {
      if (isStart(request))
        arrivals.push([JSON.parse(request.body).input.index, gateway.starts().filter((one) => one.done).length]);
    };
    await Promise.all([starter.start(slots.slice(0, 3), startLog), starter.start(slots.slice(3), startLog)]);
    expect(arrivals).toEqual(slots.map((_, index) => [index, index]));
  });

  test('a start is not sent when its lease is lost, or its note cannot be written', async () => {
    const { starter, gateway, slot } = await setUp();
    const failing = { ...startLogOf(), noteSending: () => Promise.reject(new Error('disk full')) };
    for (const startLog of [startLogOf({ holds: () => false }), failing]) {
      expect(await starter.start([slot], startLog)).toMatchObject([{ kind: 'deferred' }]);
    }
    expect(gateway.starts()).toEqual([]);
  });

  test('a node that froze after its note does not send when it wakes', async () => {
    const { starter, gateway, slot, clock } = await setUp();
    const freezing = startLogOf({ clock, holds: () => clock.advance(MINUTE) ?? true });
    expect(await starter.start([slot], freezing)).toMatchObject([{ kind: 'deferred' }]);
    expect(gateway.starts()).toEqual([]);
  });

  test('a start that hangs gives up its turn, and its late reply is used without a look-up', async () => {
    const { starter, gateway, server, name, slot, startLog, clock, tryAfter } = await setUp({
      'downbeat.conductor.concurrency': 1,
    });
    const reply = gate();
    gateway.failNextStart({ until: reply.opened });
    const outcomes = starter.start([slot, slotOf(name)], startLog);
    await expect.poll(() => gateway.starts()).toHaveLength(1);
    clock.advance(2 * SECOND);
    expect(await outcomes).toMatchObject([{ kind: 'deferred', inDoubt: true }, { kind: 'started' }]);
    expect(await tryAfter(5 * MINUTE)).toMatchObject({ kind: 'deferred', inDoubt: true });
    reply.open();
    await expect.poll(() => tryAfter(0)).toMatchObject({ kind: 'started' });
    expect(gateway.requests.filter(isLookUp)).toEqual([]);
    expect(await runsOf(server, name)).toHaveLength(2);
  });
});

describe('outages', () => {
  test('a refused connection fails nothing, and there is no capacity until a probe is answered', async () => {
    const { starter, gateway, tryAfter, untilHealthy, health } = await setUp();
    await gateway.close();
    await untilHealthy(false);
    expect(starter.capacity()).toBe(0);
    expect(await tryAfter(0)).toEqual({
      kind: 'deferred',
      outage: true,
      reason: health().message,
      retryAt: expect.any(Number),
    });
    await expect(starter.statuses(['a'])).rejects.toThrow('ECONNREFUSED');
    await gateway.reopen();
    await untilHealthy(true);
    expect((await tryAfter(MINUTE)).kind).toBe('started');
  });

  test('nothing at all is sent for as long as Retry-After asks', async () => {
    const { starter, gateway, clock, tryAfter } = await setUp();
    gateway.failNextStart({ status: 429, headers: { 'retry-after': '20' } });
    expect(await tryAfter(0)).toMatchObject({ outage: true, retryAt: clock.now() + 20 * SECOND });
    const sent = gateway.requests.length;
    expect(await tryAfter(19 * SECOND)).toMatchObject({ outage: true });
    expect([starter.capacity(), gateway.requests.length]).toEqual([0, sent]);
    expect((await tryAfter(SECOND)).kind).toBe('started');
  });

  test('without Retry-After the waits grow', async () => {
    const { gateway, clock, tryAfter } = await setUp();
    gateway.faultFor = (request) => isStart(request) && { status: 429 };
    const waits = [0];
    while (waits.length < 9) waits.push((await tryAfter(waits.at(-1))).retryAt - clock.now());
    expect(waits.slice(-5)).toEqual([800, 1600, 3200, 5000, 5000]);
  });

  test("a gateway's 404 is not taken for a deleted workflow", async () => {
    const { starter, history, gateway } = await setUp();
    gateway.faultFor = () => ({ status: 404, body: 'default backend - 404' });
    await expect(starter.statuses(['a'])).rejects.toMatchObject({ status: 503 });
    await expect(history.remote.getWorkflow('a')).rejects.toMatchObject({ status: 503 });
    await expect(history.remote.deleteWorkflow('a')).rejects.toMatchObject({ status: 503 });
  });

  test('a read is tried again after a passing fault, and a delete is not', async () => {
    const { history, gateway } = await setUp();
    const sentFor = (method) => gateway.requests.filter((one) => one.method === method && one.path.includes('/abc'));
    gateway.faultFor = ({ method }) => sentFor(method).length === 1 && { status: 502 };
    expect(await history.remote.getWorkflow('abc')).toBeUndefined();
    await expect(history.remote.deleteWorkflow('abc')).rejects.toThrow('502');
    expect([sentFor('GET').length, sentFor('DELETE').length]).toEqual([2, 1]);
  });

  test('one lost probe is no outage', async () => {
    const { gateway, clock, starter } = await setUp();
    const probes = () => gateway.requests.filter(({ path }) => path === '/api/version').length;
    const [before, capacities] = [probes(), []];
    gateway.faultFor = () => capacities.push(starter.capacity()) === 1 && { reset: true };
    await eventually(clock, probes).toBeGreaterThan(before + 1);
    expect(capacities).not.toContain(0);
  });

  test('one unreadable workflow counts as running, but a broken store answers for none', async () => {
    const { starter, gateway } = await setUp();
    gateway.faultFor = ({ path }) => path.endsWith('/damaged') && { status: 500 };
    expect([...(await starter.statuses(['damaged', 'gone']))]).toEqual([['damaged', 'RUNNING']]);
    gateway.faultFor = ({ path }) => path.includes('/workflow/') && { status: 500 };
    await expect(starter.statuses(['damaged'])).rejects.toThrow('500');
  });

  test('stopping sends no more starts, and cuts off a call that hangs', async () => {
    const { history, gateway, stopping, tryAfter } = await setUp({ 'downbeat.conductor.request-timeout': '10m' });
    gateway.faultFor = ({ path }) => path.endsWith('/abc') && { hang: true };
    const reading = history.remote.getWorkflow('abc');
    stopping.abort();
    expect(await tryAfter(0)).toMatchObject({ kind: 'deferred', outage: true });
    await expect(reading).rejects.toMatchObject({ status: 503 });
    await expect(history.remote.deleteWorkflow('abc')).rejects.toMatchObject({ status: 503 });
    expect(gateway.starts()).toEqual([]);
  });

  test('a server without /version is up, but a URL where nothing is found is not', async () => {
    const { gateway, clock, untilHealthy, health } = await setUp();
    gateway.faultFor = () => ({ status: 404 });
    await untilHealthy(false);
    expect(health().message).toContain('not at downbeat.conductor.url');
    gateway.faultFor = ({ path }) => path === '/api/version' && { status: 404 };
    await untilHealthy(true);
    const before = gateway.requests.length;
    await eventually(clock, () => gateway.requests.length).toBeGreaterThan(before + 3);
    expect(new Set(gateway.requests.slice(before).map(({ path }) => path))).toEqual(
      new Set(['/api/tasks/queue/polldata']),
    );
  });

  test("a web page at the URL is named as such in Conductor's health", async () => {
    const { gateway, untilHealthy, health } = await setUp();
    gateway.faultFor = () => ({ status: 200, headers: { 'content-type': 'text/html' }, body: '<html>' });
    await untilHealthy(false);
    expect(health().message).toContain('ends in /api');
  });
});

describe('the settling time', () => {
  const IN_DOUBT = { kind: 'deferred', inDoubt: true };

  async function afterLostRequest() {
    const rig = await setUp();
    rig.known.push((await attempt(rig.starter, slotOf(rig.name), rig.startLog)).workflowId);
    rig.gateway.failNextStart({ reset: true });
    expect(await rig.tryAfter(0)).toMatchObject(IN_DOUBT);
    return rig;
  }

  test('it runs from the first look-up, however long ago the start was sent', async () => {
    const { tryAfter } = await afterLostRequest();
    for (const ms of [5 * MINUTE, 29 * SECOND]) expect(await tryAfter(ms)).toMatchObject(IN_DOUBT);
    expect((await tryAfter(SECOND)).kind).toBe('started');
  });

  test("for another node's start, it runs only once that request must be over", async () => {
    const { tryAfter, startLog, slot, clock, server, name } = await setUp();
    await server.post('/api/workflow', { name });
    startLog.sentAt.set(slot.executionId, clock.now());
    for (const ms of [0, 10 * SECOND, 29 * SECOND]) expect(await tryAfter(ms)).toMatchObject(IN_DOUBT);
    expect((await tryAfter(SECOND)).kind).toBe('started');
  });

  test('it stands still during an outage', async () => {
    const { tryAfter, gateway, clock, untilHealthy } = await afterLostRequest();
    await tryAfter(0);
    await gateway.close();
    await untilHealthy(false);
    clock.advance(10 * MINUTE);
    await gateway.reopen();
    await untilHealthy(true);
    for (const ms of [0, 29 * SECOND]) expect(await tryAfter(ms)).toMatchObject(IN_DOUBT);
    expect((await tryAfter(SECOND)).kind).toBe('started');
  });

  test.for([503, 500])('it stands still while look-ups are answered %i', async (status) => {
    const { tryAfter, gateway } = await afterLostRequest();
    await tryAfter(0);
    gateway.faultFor = (request) => isLookUp(request) && { status };
    // The server is up, so this is no outage, and the retry time puts an end to it.
    expect(await tryAfter(MINUTE)).toMatchObject({ ...IN_DOUBT, outage: false });
    gateway.faultFor = () => undefined;
    expect(await tryAfter(MINUTE)).toMatchObject(IN_DOUBT);
    expect((await tryAfter(30 * SECOND)).kind).toBe('started');
  });

  test.for([404, 500, 503])('a run is found by its correlation id while the search is answered %i', async (status) => {
    for (const correlationId of [undefined, 'nightly']) {
      const { gateway, slot, tryAfter } = await setUp();
      slot.request.correlationId = correlationId;
      gateway.failNextStart({ arrives: true, reset: true });
      await tryAfter(0);
      gateway.faultFor = ({ path }) => path.endsWith('/search') && { status };
      expect((await tryAfter(0)).kind).toBe('started');
      expect(gateway.starts()).toHaveLength(1);
    }
  });

  test.for([
    [404, 'started'],
    [503, 'deferred'],
  ])('with an empty search, and the correlated route answered %i, a lost start is %s', async ([status, kind]) => {
    const { gateway, tryAfter } = await afterLostRequest();
    gateway.faultFor = ({ path }) => path.endsWith('/correlated') && { status };
    await tryAfter(0);
    expect((await tryAfter(MINUTE)).kind).toBe(kind);
  });

  test('a long outage after a lost start does not use up its retry time', async () => {
    const { tryAfter, gateway, clock, untilHealthy, slot } = await afterLostRequest();
    const claim = { ...slot, retrySince: clock.now() };
    await gateway.close();
    await untilHealthy(false);
    clock.advance(2 * HOUR);
    await gateway.reopen();
    await untilHealthy(true);
    expect(settlementOf(claim, 'node', await tryAfter(0), clock.now(), HOUR).state).toBe('POLLED');
  });

  test.for([
    ['look-ups do not show a known run', () => {}],
    ['no run is known and the index answers anything with nothing', ({ known }) => known.pop()],
    ['the known runs have vanished', ({ known }) => known.splice(0, 1, 'gone')],
  ])('the outcome is unknown when %s', async ([, arrange]) => {
    const rig = await afterLostRequest();
    arrange(rig);
    rig.gateway.faultFor = (request) => isLookUp(request) && NOTHING_FOUND(request);
    await rig.tryAfter(0);
    expect(await rig.tryAfter(MINUTE)).toEqual({ kind: 'refused', reason: expect.stringMatching(/^outcome unknown/) });
    expect(rig.gateway.starts()).toHaveLength(2);
  });

  test('a start is not sent again on the strength of a run with another name', async () => {
    const { starter, server, gateway, known, startLog, tryAfter } = await setUp();
    known.push((await attempt(starter, slotOf(await newWorkflow(server)), startLog)).workflowId);
    gateway.failNextStart({ reset: true });
    for (const ms of [0, 0]) await tryAfter(ms);
    expect((await tryAfter(MINUTE)).reason).toMatch(/^outcome unknown.*no other run of/);
    expect(gateway.starts()).toHaveLength(2);
  });

  test.for([
    ['read the store', /search/, { kind: 'started' }],
    ['need the index', /search|correlated/, { kind: 'refused', reason: expect.stringContaining('index was down') }],
  ])('it waits for an index that is down, and then goes by whether look-ups %s', async ([, failing, outcome]) => {
    const { gateway, tryAfter } = await afterLostRequest();
    const down = { status: 500, body: '{"status":500,"message":"Connection refused"}' };
    gateway.faultFor = ({ path }) => failing.test(path) && down;
    for (const ms of [0, 2 * HOUR]) expect(await tryAfter(ms)).toMatchObject({ ...IN_DOUBT, outage: true });
    gateway.faultFor = () => undefined;
    await tryAfter(0);
    expect(await tryAfter(MINUTE)).toMatchObject(outcome);
  });

  test.for([
    [undefined, { kind: 'started', workflowId: 'large' }],
    ['nightly', { kind: 'refused', reason: expect.stringContaining('external storage') }],
  ])('with the input in external storage and the correlation id %s, nothing is sent again', async ([own, outcome]) => {
    const { gateway, name, slot, startLog, tryAfter } = await setUp();
    slot.request.correlationId = own;
    startLog.sentAt.set(slot.executionId, Date.now() - MINUTE);
    const correlationId = own ?? slot.executionId;
    const run = { workflowId: 'large', workflowName: name, status: 'RUNNING', startTime: Date.now(), correlationId };
    const body = JSON.stringify({
      [correlationId]: [{ ...run, input: {}, externalInputPayloadStoragePath: 'a.json' }],
    });
    gateway.faultFor = ({ path }) => path.endsWith('/correlated') && { status: 200, body };
    const first = await tryAfter(0);
    expect(first.kind === 'deferred' ? await tryAfter(MINUTE) : first).toEqual(outcome);
    expect(gateway.starts()).toEqual([]);
  });

  test("a run is found though the server's clock is hours behind ours", async () => {
    const { gateway, clock, slot, tryAfter } = await setUp();
    slot.request.correlationId = 'only (search) can tell';
    gateway.failNextStart({ arrives: true, reset: true });
    await tryAfter(300 * MINUTE);
    await eventually(clock, () => tryAfter(0)).toMatchObject({ kind: 'started' });
    expect(gateway.starts()).toHaveLength(1);
  });

  test('among many runs with one correlation id, ours is found without fetching them all', async () => {
    const { starter, gateway, name, startLog } = await setUp();
    const slots = Array.from({ length: 601 }, () => slotOf(name, { correlationId: 'nightly' }));
    await starter.start(slots.slice(1), startLog);
    gateway.failNextStart({ arrives: true, reset: true });
    await attempt(starter, slots[0], startLog);
    const before = gateway.requests.length;
    expect((await attempt(starter, slots[0], startLog)).kind).toBe('started');
    expect(gateway.requests.length - before).toBeLessThan(10);
  }, 180_000);
});
