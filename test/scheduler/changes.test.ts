import { expect, test } from 'vitest';
import { testApp } from '../support/app.js';
import { ManualClock } from '../support/manual-clock.js';
import { onEachStore } from '../support/stores.js';
import { at, range, T0, testWorld } from './world.js';

const API = '/api/scheduler';
const DAY = 86_400_000;
const A = `${API}/schedules/a`;
const schedule = (fields = {}) => ({
  name: 'a',
  cronExpression: '0 0 0 1 6 *',
  startWorkflowRequest: { name: 'w' },
  ...fields,
});
const team = [{ key: 'team', value: 'data' }];

async function serve(store, options) {
  const clock = new ManualClock(T0);
  const app = await testApp({ store, clock, ...options });
  const changes = async (query = '') => (await app.get(`/api/changes?${query}`)).results;
  const actions = async (query) =>
    (await changes(query)).reverse().map(({ action, revision }) => [action, revision].join(' ').trim());
  return { ...app, clock, changes, actions };
}

onEachStore('revisions and the change log', (store) => {
  test.each([
    ['a schedule', 'POST', `${API}/schedules`, A, (text) => schedule({ description: text })],
    ['a calendar', 'PUT', `${API}/calendars/c`, `${API}/calendars/c`, (text) => ({ description: text })],
    ['the rules', 'PUT', '/api/retention/rules', '/api/retention/rules', (text) => [{ workflow: text, days: 99 }]],
  ])('of several writers of %s with the same condition, exactly one wins', async (_, method, path, readAt, bodyOf) => {
    const app = await serve(store);
    const race = async (round, headers) => {
      const replies = await Promise.all(
        range(1, 5).map((n) => app.call(method, path, bodyOf(`${round}${n}`), headers)),
      );
      expect(replies.map(({ status }) => status).sort()).toEqual([200, 412, 412, 412, 412]);
      const winner = replies.findIndex(({ status }) => status === 200);
      const read = await app.call('GET', readAt);
      expect([read.headers.get('etag'), JSON.stringify(read.body)]).toEqual([
        replies[winner].headers.get('etag'),
        expect.stringContaining(`"${round}${winner + 1}"`),
      ]);
      return read.headers.get('etag');
    };
    expect((await app.call(method, path, bodyOf('x'), { 'if-match': '*' })).status).toBe(412);
    expect(await race('new', { 'if-none-match': '*' })).toBe('"1"');
    expect(await race('edit', { 'if-match': '"7", W/"1"' })).toBe('"2"');
    for (const _ of [1, 2]) expect((await app.call(method, path, bodyOf('plain'))).headers.get('etag')).toBe('"3"');
    expect((await app.call(method, path, bodyOf('x'), { 'if-match': 'nonsense' })).status).toBe(412);
    expect(await app.actions()).toEqual(['create 1', 'update 2', 'update 3']);
  });

  test('every change of a schedule is recorded once, and any revision can be restored', async () => {
    const app = await serve(store);
    const bad = await app.call('POST', `${API}/schedules?withTags=true`, schedule({ tags: [{ key: ' ' }] }));
    expect([bad.body.message, await app.get(`${API}/schedules`)]).toEqual(['tags.0.key: must not be blank', []]);
    await app.post(`${API}/schedules?withTags=true`, schedule({ tags: team }));
    await app.post(`${API}/schedules`, schedule({ tags: 'ignored' }));
    await app.post(`${API}/schedules`, schedule({ zoneId: 'Asia/Tokyo', policy: { maxRuns: 2 } }));
    for (const _ of [1, 2]) await app.put(`${A}/tags`, []);
    for (const _ of [1, 2]) await app.put(`${A}/pause?reason=incident`);
    for (const [method, path, body] of [
      ['DELETE', A],
      ['PUT', `${A}/resume`],
      ['PUT', `${A}/tags`, team],
      ['POST', `${A}/rollback?to=1`],
    ]) {
      expect((await app.call(method, path, body, { 'if-match': '"3"' })).status).toBe(412);
    }

    const restored = await app.post(`${A}/rollback?to=1`);
    expect([restored.zoneId, restored.policy, restored.pausedReason]).toEqual(['UTC', undefined, 'incident']);
    expect((await app.get(`${A}?withTags=true`)).tags).toEqual(team);
    await app.put(`${A}/pause?replace=true`);
    expect((await app.get(A)).pausedReason).toBeUndefined();
    await app.put(`${A}/resume`);
    for (const _ of [1, 2]) await app.delete(A);
    expect((await app.call('POST', `${A}/rollback?to=8`)).status).toBe(404);
    expect(await app.post(`${A}/rollback?to=2`)).toMatchObject({ zoneId: 'Asia/Tokyo', paused: false });
    expect((await app.actions('kind=schedule&name=a')).join(', ')).toBe(
      'create 1, update 2, tags 3, pause 4, rollback 5, pause 6, resume 7, delete 8, rollback 9',
    );
    expect((await app.changes()).at(-2)).toMatchObject({
      time: T0,
      actor: '',
      address: '127.0.0.1',
      before: { zoneId: 'UTC', tags: team },
      after: { zoneId: 'Asia/Tokyo', tags: team },
    });
  });

  test('definitions are recorded, and the log is filtered, paged and pruned', async () => {
    const app = await serve(store);
    for (const retryCount of [1, 1, 2]) await app.post('/api/metadata/taskdefs', [{ name: 't', retryCount }]);
    app.clock.advance(10 * DAY);
    await app.put('/api/metadata/task/t/tags', team);
    await app.delete('/api/metadata/taskdefs/t');
    expect(await app.actions('kind=task')).toEqual(['create', 'update', 'tags', 'delete', 'tags']);
    expect([await app.actions(`to=${T0}`), await app.actions('actor=someone')]).toEqual([['create', 'update'], []]);
    const first = await app.get('/api/changes?size=3');
    const second = await app.get(`/api/changes?size=2&after=${first.next}`);
    expect([[...first.results, ...second.results], second.next]).toEqual([await app.changes(), undefined]);
    app.clock.advance(391 * DAY);
    await expect.poll(() => app.actions()).toEqual(['tags', 'delete', 'tags']);
  });

  test("a bulk pause and resume can leave others' pauses alone, also across several transactions", async () => {
    const app = await serve(store);
    const big = (name, policy) =>
      schedule({ name, policy, startWorkflowRequest: { name: 'w', input: { text: 'x'.repeat(1.2e6) } } });
    const names = ['b', 'a', 'c'];
    const all = { bulkSuccessfulResults: names, bulkErrorResults: {} };
    const on = (upstream) => ({ dependsOn: [{ schedule: upstream }] });
    expect(await app.post(`${API}/bulk/save`, [big('b', on('a')), big('a'), big('c', on('b'))])).toMatchObject(all);
    await app.put(`${A}/pause?reason=INC-42`);
    const pauses = async () => (await app.get(`${API}/schedules?summary=true`)).map(({ pausedReason }) => pausedReason);
    const paused = await app.put(`${API}/bulk/pause?reason=deploy&keepOthers=true`, names);
    expect([paused.bulkErrorResults, await pauses()]).toEqual([
      { a: expect.stringContaining('INC-42') },
      ['INC-42', 'deploy', 'deploy'],
    ]);
    await app.put(`${API}/bulk/resume?reason=deploy&keepOthers=true`, names);
    expect(await pauses()).toEqual(['INC-42', undefined, undefined]);
    expect(await app.put(`${API}/bulk/jitter?jitterMaxMs=60000`, names)).toEqual(all);
    expect((await app.get(`${API}/schedules/b`)).policy).toEqual({ ...on('a'), jitterMaxMs: 60_000 });
    expect(await app.post(`${API}/bulk/delete`, names)).toEqual(all);
  });

  test('a pause after failures and the end of a timed pause are recorded as automatic', async () => {
    const world = await testWorld(store);
    await world.save('failing', '*/2 * * * * *', { input: { ends: 'FAILED' }, policy: { pauseAfterFailures: 1 } });
    await world.save('timed', '0 0 0 1 6 *', { paused: true, pausedUntil: at(3) });
    await world.runTo(8);
    const log = world.database.query.selectFrom('change_log').select(['name', 'action', 'revision']).orderBy('name');
    expect(await log.where('actor', '=', 'downbeat').execute()).toEqual([
      { name: 'failing', action: 'pause', revision: 2 },
      { name: 'timed', action: 'resume', revision: 2 },
    ]);
    expect((await world.node.schedules.getSchedule('failing')).revision).toBe(2);
  });
});

test('a tenant sees only its own changes', async () => {
  const app = await serve('sqlite', { orgOf: (request) => request.headers.tenant });
  for (const tenant of ['x', 'y'])
    await app.call('POST', `${API}/schedules`, schedule({ description: tenant }), { tenant });
  const { body } = await app.call('GET', '/api/changes', undefined, { tenant: 'x' });
  expect(body.results).toMatchObject([{ revision: 1, after: { description: 'x' } }]);
});
