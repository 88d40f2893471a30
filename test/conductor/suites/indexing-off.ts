/** A server whose search answers everything with an empty list. */

import { expect, test } from 'vitest';
import { faultyGateway } from '../../support/faulty-gateway.js';
import { attachedCleaner, attachedEngine, NOOP, newWorkflow, seeThrough, settlingFor, slotOf } from '../harness.js';

export function indexingOff(server) {
  test('a pass fails and says why, and so do the backlog and the doctor', async () => {
    const app = await attachedCleaner(server.url);
    const why = expect.stringContaining('indexing is off');
    expect(await app.pass()).toMatchObject({ state: 'FAILED', error: why });
    expect((await app.get('/api/retention')).warnings).toContainEqual(why);
    expect((await app.get('/api/doctor')).checks).toContainEqual(
      expect.objectContaining({ status: 'problem', finding: why }),
    );
  });

  test.for([
    ['reply', true, { kind: 'started' }],
    ['request', false, { kind: 'refused', reason: expect.stringMatching(/^outcome unknown.*indexing is off/) }],
  ])('a start whose %s is lost is not sent again', async ([, arrives, outcome]) => {
    const gateway = await faultyGateway(server.origin);
    const { starter } = await attachedEngine(gateway.url, { settings: settlingFor(server) });
    gateway.failNextStart({ arrives, reset: true });
    expect(await seeThrough(starter, slotOf(await newWorkflow(server.api, NOOP)))).toMatchObject(outcome);
    expect(gateway.starts()).toHaveLength(1);
  });
}
