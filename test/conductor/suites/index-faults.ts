/** What only happens where the index is a server of its own. */

import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { DAY } from '../../../src/common/clock.js';
import { faultyGateway, isStart } from '../../support/faulty-gateway.js';
import {
  attachedCleaner,
  attachedEngine,
  attempt,
  completedRuns,
  NOOP,
  newWorkflow,
  remaining,
  seeThrough,
  settlingFor,
  slotOf,
  startLogOf,
} from '../harness.js';

export function indexFaults(server) {
  /** Changes the workflow index behind Conductor's back. Each change is `[id, document]`. */
  async function changeIndex(action, changes) {
    const target = { _index: 'conductor_workflow', ...(server.index === 'es6' && { _type: 'workflow' }) };
    const lines = changes.flatMap(([_id, document]) => [
      { [action]: { ...target, _id } },
      ...(document ? [document] : []),
    ]);
    const reply = await fetch(`${server.searchServer.url}/_bulk?refresh=true`, {
      method: 'POST',
      headers: { 'content-type': 'application/x-ndjson' },
      body: lines.map((line) => `${JSON.stringify(line)}\n`).join(''),
    });
    expect((await reply.json()).errors).toBe(false);
  }

  test("Conductor's own archive is kept and counted, unless the setting says otherwise", async () => {
    const name = await newWorkflow(server.api, NOOP);
    const ids = await completedRuns(server.api, name, 2);
    await server.api.delete(`/api/workflow/${ids[0]}/remove?archiveWorkflow=true`);
    // Some versions archive in the background.
    await expect.poll(() => remaining(server.api, ids)).toEqual(ids);
    const rules = [{ workflow: name, days: 0 }];
    const report = await (await attachedCleaner(server.url)).pass(rules);
    expect(report).toMatchObject({ deleted: 1, keptByReason: { 'index-only': 1 } });
    expect(await remaining(server.api, ids)).toEqual([ids[0]]);
    await (await attachedCleaner(server.url, { 'downbeat.conductor.delete-index-only': true })).pass(rules);
    expect(await remaining(server.api, ids)).toEqual([]);
  });

  test('a finished workflow whose entry still says RUNNING is cleaned', async () => {
    const name = await newWorkflow(server.api, NOOP);
    const ids = await completedRuns(server.api, name, 1);
    await changeIndex('update', [[ids[0], { doc: { status: 'RUNNING' } }]]);
    await (await attachedCleaner(server.url)).pass([{ workflow: name, days: 0 }]);
    expect(await remaining(server.api, ids)).toEqual([]);
  });

  test('the backlog counts past 10,000', async () => {
    const entries = Array.from({ length: 12_000 }, (_, index) => {
      const [workflowId, startTime] = [randomUUID(), new Date(Date.now() - 400 * DAY - index * 10).toISOString()];
      return [workflowId, { workflowId, workflowType: 'ancient', status: 'COMPLETED', startTime }];
    });
    await changeIndex('index', entries);
    const app = await attachedCleaner(server.url);
    await expect.poll(async () => (await app.get('/api/retention')).backlog?.buckets.at(-1).count).toBe(12_000);
    await changeIndex(
      'delete',
      entries.map(([id]) => [id]),
    );
  });

  test('starts whose replies are lost while the index is down are all found', { timeout: 400_000 }, async () => {
    const gateway = await faultyGateway(server.origin);
    const { starter } = await attachedEngine(gateway.url, { settings: settlingFor(server) });
    const name = await newWorkflow(server.api, NOOP);
    const startLog = startLogOf({ known: await completedRuns(server.api, name, 1) });
    const slots = Array.from({ length: 5 }, () => slotOf(name));
    await server.searchServer.halt();
    gateway.faultFor = (request) => isStart(request) && { arrives: true, reset: true };
    await Promise.all(slots.map((slot) => attempt(starter, slot, startLog)));
    const outcomes = Promise.all(slots.map((slot) => seeThrough(starter, slot, startLog)));
    await server.searchServer.start();
    expect(await outcomes).toMatchObject(slots.map(() => ({ kind: 'started' })));
    expect(gateway.starts()).toHaveLength(slots.length);
  });
}
