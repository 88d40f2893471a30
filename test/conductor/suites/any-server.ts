/** What holds on every version, with or without an index. */

import { expect, test } from 'vitest';
import { testApp } from '../../support/app.js';
import { eventually } from '../../support/eventually.js';
import { faultyGateway } from '../../support/faulty-gateway.js';
import { ManualClock } from '../../support/manual-clock.js';
import { attachedEngine, newWorkflow } from '../harness.js';

export function anyServer(server) {
  test('an idle node causes no errors, once it has learned which routes there are', async () => {
    const [gateway, clock] = [await faultyGateway(server.origin), new ManualClock(Date.now())];
    await attachedEngine(gateway.url, { clock });
    await eventually(clock, () => gateway.requests.filter(({ done }) => done).length).toBeGreaterThan(12);
    const errors = gateway.requests.filter(({ status }) => status >= 400);
    expect(errors.length).toBeLessThanOrEqual(1);
    for (const { path } of errors) expect(path).toMatch(/^\/api\/(version|scheduler\/schedules)$/);
  });

  test("a delete works with a key for Conductor and without Downbeat's own credentials", async () => {
    const gateway = await faultyGateway(server.origin);
    gateway.faultFor = ({ path }) => path === '/api/token' && { status: 200, body: '{"token":"a-token-of-ours"}' };
    const key = { 'downbeat.conductor.key-id': 'key', 'downbeat.conductor.key-secret': 'a-long-secret' };
    const app = await testApp({ settings: { 'downbeat.conductor.url': gateway.url, ...key } });
    const id = await server.api.post('/api/workflow', { name: await newWorkflow(server.api) });
    await server.api.delete(`/api/workflow/${id}`);
    expect((await app.call('DELETE', `/api/workflow/${id}/remove`)).status).toBe(200);
    expect((await server.api.call('GET', `/api/workflow/${id}`)).status).toBe(404);
  });
}
