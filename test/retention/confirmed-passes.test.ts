import { expect, it } from 'vitest';
import { DAY, MINUTE, SECOND } from '../../src/common/clock.js';
import { orderWarnings } from '../../src/retention/rules.js';
import { eventually } from '../support/eventually.js';
import { onEachStore, postgresUrl } from '../support/stores.js';
import { cleanerApp, many } from './harness.js';

const RUNS = '/api/retention/runs';
const RULES = '/api/retention/rules';
const SLOW = { 'batch-size': 1, 'batch-pause': '1h' };

const confirm = (app, { id }) => app.call('POST', `${RUNS}?wait=true&confirm=${id}`);
const refused = (text) => ({ status: 409, body: { message: expect.stringContaining(text) } });

onEachStore('a confirmed pass', (store) => {
  it('is refused when its dry run no longer holds', async () => {
    const app = await cleanerApp(store);
    await app.seed(many(3, (index) => ({ name: index ? 'billing' : 'report' })));
    await app.put(RULES, [{ workflow: 'billing', days: 365 }]);
    const [beforeRules] = [await app.dryRun(), await app.put(RULES, [{ workflow: 'billing', days: 300 }])];
    expect(await confirm(app, beforeRules)).toMatchObject(refused('rules'));
    const old = await app.dryRun();
    app.clock.advance(16 * MINUTE);
    expect(await confirm(app, old)).toMatchObject(refused('15 minutes old'));
    for (const query of ['confirm', 'confirm=', `confirm=${old.id}&dryRun=true`]) {
      expect((await app.call('POST', `${RUNS}?${query}`)).status).toBe(400);
    }
    expect(await app.left()).toHaveLength(3);

    const [first, second] = [await app.dryRun(), await app.dryRun()];
    const { body } = await confirm(app, first);
    expect(body).toMatchObject({ state: 'COMPLETED', deleted: 1, confirms: first.id });
    expect(await confirm(app, first)).toMatchObject(refused('confirmed already'));
    expect(await confirm(app, second)).toMatchObject(refused('Another pass'));
    expect(await confirm(app, body)).toMatchObject(refused('not a dry run'));
  });

  it("goes by the dry run's time, and deletes no more of any name than it showed", async () => {
    const app = await cleanerApp(store);
    const almost = { id: 'almost', age: 30 - MINUTE / DAY };
    await app.seed([almost, { id: 'held', name: 'billing', age: 35 }, { id: 'shown' }]);
    await app.hold('held');
    const dryRun = await app.dryRun();
    await app.delete('/api/retention/holds/held');
    app.clock.advance(2 * MINUTE);
    expect((await confirm(app, dryRun)).body).toMatchObject({ deleted: 1, keptByReason: { unconfirmed: 1 } });
    expect(await app.left()).toEqual(['almost', 'held']);
  });

  it('stops when the rules change under it, and any pass stops on request', async () => {
    const app = await cleanerApp(store, SLOW);
    await app.seed(many(4));
    const dryRun = await app.post(`${RUNS}?dryRun=true`);
    const ended = (id) => eventually(app.clock, () => app.report(id));
    await ended(dryRun.id).toMatchObject({ state: 'COMPLETED' });
    const { id } = await app.post(`${RUNS}?confirm=${dryRun.id}`);
    await expect.poll(app.left).toHaveLength(3);
    await app.put(RULES, [{ workflow: '*', days: 1 }]);
    await ended(id).toMatchObject({ state: 'STOPPED', deleted: 1, error: expect.stringContaining('rules changed') });

    const next = await app.post(RUNS);
    await expect.poll(app.left).toHaveLength(2);
    expect(await app.post(`${RUNS}/${next.id}/stop`)).toMatchObject({
      state: 'STOPPED',
      deleted: 1,
      error: 'Stopped on request',
    });
  });

  it("comes after a preview of the rules' effect, and each run says when it expires", async () => {
    const app = await cleanerApp(store);
    const billing = (id, more) => ({ id, name: 'billing_eu', age: 100, ...more });
    const failed = { status: 'FAILED' };
    await app.seed([
      billing('failed', failed),
      billing('held', failed),
      billing('done'),
      { id: 'child', parent: 'failed' },
      { id: 'anyway' },
    ]);
    await app.put('/api/retention/legal-holds/tax', { reason: 'Audit', workflowIds: ['held'] });
    const longer = { workflow: 'billing_*', days: 365 };
    await app.put(RULES, [longer]);

    expect(await app.post(`${RULES}/preview`, [{ workflow: '*', statuses: ['FAILED'], days: 90 }, longer])).toEqual({
      newlyDeletable: 2,
      byWorkflow: [
        { workflowName: 'billing_eu', count: 1 },
        { workflowName: 'report', count: 1 },
      ],
      examined: 5,
      warnings: [expect.stringContaining('FAILED workflows that match both are deleted after 90 days, not 365 days')],
    });
    expect(await app.get(RULES)).toEqual([longer]);
    expect(await app.get('/api/retention/workflows/child')).toMatchObject({
      rule: 'retention-days: 30 days',
      expiresAt: app.clock.now() + 265 * DAY,
      expiresWith: 'failed',
      holds: [],
    });
    expect((await app.get('/api/retention/workflows/held')).holds).toMatchObject([{ name: 'tax', reason: 'Audit' }]);
  });
});

it.skipIf(!postgresUrl)('another node stops a pass, and takes over from a silent holder after 30 s', async () => {
  const first = await cleanerApp('postgres', SLOW);
  const second = await cleanerApp('postgres', { 'downbeat.database.url': first.databaseUrl });
  await first.seed(many(4));
  const { id } = await first.post(RUNS);
  await expect.poll(first.left).toHaveLength(3);
  expect((await second.call('POST', `${RUNS}/${id}/stop`)).status).toBe(202);
  first.clock.advance(SECOND);
  await expect.poll(() => second.report(id)).toMatchObject({ state: 'STOPPED', deleted: 1 });

  // The first node's clock stands still from here on, so it renews nothing.
  await first.post(RUNS);
  await expect.poll(first.left).toHaveLength(2);
  second.clock.advance(30 * SECOND);
  expect(await second.call('POST', RUNS)).toMatchObject(refused('Another node'));
  second.clock.advance(SECOND);
  expect(await second.pass()).toMatchObject({ state: 'COMPLETED', deleted: 2 });
});

it.each([
  ['*_eu', 'billing_*', true],
  ['bill?ng', 'billing*', true],
  ['[a-m]*', '[k-z]_x', true],
  ['{mail,sync}_*', '*_eu', true],
  ['mail_*', 'billing_*', false],
  ['*_us', 'billing_*_eu', false],
  ['[!b]*', 'billing_*', false],
  ['??', 'abc*', false],
])('a shorter rule for %s above a longer one for %s draws a warning: %s', (earlier, later, warns) => {
  const rules = [{ workflow: earlier, days: 1 }, { workflow: later }];
  expect(orderWarnings(rules, 30)).toHaveLength(Number(warns));
  expect(orderWarnings([{ workflow: later, days: 30 }, ...rules], 30)).toEqual([]);
  expect(orderWarnings(rules, 1)).toEqual([]);
});
