import { expect, it } from 'vitest';
import { DAY } from '../../src/common/clock.js';
import { narrows } from '../../src/retention/hold-conditions.js';
import { onEachStore } from '../support/stores.js';
import { cleanerApp } from './harness.js';

const PATH = '/api/retention/legal-holds';
const startedBy = (schedule, padding = '') => JSON.stringify({ padding, _startedByScheduler: schedule });

onEachStore('named holds', (store) => {
  it('keep the families in which a workflow matches every condition, also those that come later', async () => {
    const app = await cleanerApp(store);
    const ago = (days) => app.clock.now() - days * DAY;
    await app.put(`${PATH}/customer`, { reason: 'Dispute', correlationId: 'c-7', workflow: 'bill*' });
    await app.put(`${PATH}/nightly`, { reason: 'Audit', schedule: 'nightly' });
    await app.put(`${PATH}/quarter`, { reason: 'Audit', workflow: 'close', from: ago(60), to: ago(50) });
    await app.put(`${PATH}/listed`, { reason: 'Incident', workflowIds: ['child'] });
    const kept = [
      { id: 'billed', name: 'billing', correlationId: 'c-7' },
      { id: 'child', parent: 'parent' },
      { id: 'inside', name: 'close', age: 55 },
      { id: 'large', input: startedBy('nightly', 'x'.repeat(5000)) },
      { id: 'odd', input: startedBy('nightly', '\0\ud800') },
      { id: 'parent' },
    ];
    await app.seed([
      ...kept,
      { id: 'other-name', correlationId: 'c-7' },
      { id: 'other-customer', name: 'billing', correlationId: 'c-70' },
      { id: 'other-schedule', input: startedBy('hourly') },
      { id: 'nested', input: `{"cause":${startedBy('nightly')}}` },
      { id: 'before', name: 'close', age: 61 },
      { id: 'after', name: 'close', age: 49 },
    ]);

    expect(await app.pass()).toMatchObject({ deleted: 6, keptByReason: { held: 5, 'family-held': 1 } });
    expect(await app.left()).toEqual(kept.map(({ id }) => id));
    for (const route of ['remove', 'terminate-remove']) {
      const refusal = await app.call('DELETE', `/api/workflow/parent/${route}`);
      expect(refusal).toMatchObject({ status: 409, body: { message: expect.stringContaining("legal hold 'listed'") } });
    }
  });

  it('keep a workflow until the last of them is released, and are recorded in the change log', async () => {
    const app = await cleanerApp(store);
    await app.seed([{ id: 'run', correlationId: 'c-7' }]);
    await app.hold('run');
    await app.put(`${PATH}/first`, { reason: 'Dispute', workflowIds: ['run'] });
    await app.put(`${PATH}/second`, { reason: 'Tax', correlationId: 'c-7' });
    for (const path of ['/api/retention/holds/run', `${PATH}/second`, `${PATH}/first`]) {
      expect(await app.pass()).toMatchObject({ deleted: 0 });
      await app.delete(path);
    }
    expect(await app.pass()).toMatchObject({ deleted: 1 });
    expect(await app.get(PATH)).toEqual([]);
    expect((await app.get('/api/changes?name=first')).results).toMatchObject([
      { kind: 'legal-hold', action: 'delete', before: { reason: 'Dispute' } },
      { action: 'create', address: '127.0.0.1' },
    ]);
  });
});

it('refuses a hold that is unclear, and warns of one that misses its target', async () => {
  const app = await cleanerApp();
  await app.seed([{ id: 'run' }]);
  const put = (body, headers) => app.call('PUT', `${PATH}/case`, body, headers);
  for (const [body, message] of [
    [{ workflow: '*' }, 'reason'],
    [{ reason: 'r' }, 'at least one of'],
    [{ reason: 'r', workflow: '*', correlationID: 'c' }, 'correlationID'],
    [{ reason: 'r', workflowIds: [] }, 'at least one id'],
    [{ reason: 'r', workflow: '[a' }, 'not closed'],
    [{ reason: 'r', from: '2027-02-01T00:00:00Z', to: '2027-01-01T00:00:00Z' }, 'to: must not be before'],
  ]) {
    expect(await put(body)).toMatchObject({ status: 400, body: { message: expect.stringContaining(message) } });
  }
  const { body } = await put({ reason: 'First', workflowIds: ['run', 'typo'], schedule: 'none ' });
  expect(body.warnings).toEqual(
    ['space', 'No schedule', 'typo', 'match: run'].map((text) => expect.stringContaining(text)),
  );
  expect((await put({ reason: 'Second', workflow: '*' }, { 'if-none-match': '*' })).status).toBe(412);
  expect(await app.get(`${PATH}/case`)).toMatchObject({ reason: 'First' });
});

it.each([
  [{ workflowIds: ['a'] }, { workflowIds: ['a', 'b'] }, false],
  [{ workflowIds: ['a', 'b'] }, { workflowIds: ['a'] }, true],
  [{ correlationId: 'c' }, { correlationId: 'c', workflowIds: ['a'] }, true],
  [{ workflow: 'bill_*', schedule: 's', from: 5, to: 9 }, { workflow: 'bill*', from: 4 }, false],
  [{ workflow: 'bill*' }, { workflow: 'bill_*' }, true],
  [{ schedule: 's' }, { schedule: 't' }, true],
  [{ from: 5 }, { from: 5, to: 9 }, true],
])('changing %j to %j narrows the hold: %s', (before, after, expected) => {
  expect(narrows(before, after)).toBe(expected);
});
