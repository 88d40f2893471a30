import { describe, expect, it } from 'vitest';
import { DAY, MINUTE } from '../../src/common/clock.js';
import { clientOf } from '../support/app.js';
import { eventually } from '../support/eventually.js';
import { onEachStore, scratchFolder } from '../support/stores.js';
import { cleanerApp, filesUnder, many, readArchive } from './harness.js';

const FAMILY = [
  { id: 'top' },
  { id: 'mid', parent: 'top' },
  { id: 'low', parent: 'mid' },
  { id: 'aunt', parent: 'top' },
];
const remove = (app, id) => app.call('DELETE', `/api/workflow/${id}/remove?archiveWorkflow=False`);
const idsOf = (entries) => entries.map(({ workflowId }) => workflowId);

onEachStore('a manual delete', (store) => {
  it('takes descendants and never ancestors, at any age and with the cleaner off, and names who asked', async () => {
    const key = { keyId: 'ops', keySecret: 'a long enough secret for a test' };
    const auth = { 'downbeat.auth.key-id': key.keyId, 'downbeat.auth.key-secret': key.keySecret };
    const app = await cleanerApp(store, { enabled: false, ...auth });
    const api = clientOf(app.url, { 'x-authorization': (await app.post('/api/token', key)).token });
    await app.seed(FAMILY.map((member) => ({ ...member, age: 0 })));
    expect(await remove(api, 'mid')).toMatchObject({ status: 200, body: '' });
    expect(await app.left()).toEqual(['aunt', 'top']);
    const entry = { by: 'request', actor: 'ops', rootWorkflowId: 'mid' };
    expect((await api.get('/api/retention/audit?actor=ops')).results).toMatchObject([entry, entry]);
    expect((await remove(api, 'mid')).status).toBe(404);
  });

  it('in bulk removes what it may, and says why not of the rest', async () => {
    const app = await cleanerApp(store);
    await app.seed([...FAMILY, { id: 'held' }, { id: 'waits' }, { id: 'runs', parent: 'waits', status: 'RUNNING' }]);
    await app.hold('held');
    const ids = ['low', 'top', 'top', 'held', 'waits', 'runs', '__proto__'];
    const reply = await fetch(`${app.url}/api/workflow/bulk/remove`, { method: 'DELETE', body: JSON.stringify(ids) });
    const { bulkSuccessfulResults, bulkErrorResults } = await reply.json();
    expect(bulkSuccessfulResults).toEqual(['low', 'top']);
    expect(Object.entries(bulkErrorResults)).toEqual([
      ['held', 'Workflow held is held; release the hold first'],
      ['waits', 'Workflow runs is RUNNING; terminate it before deleting'],
      ['runs', 'Workflow runs is RUNNING; terminate it before deleting'],
      ['__proto__', "Workflow '__proto__' not found"],
    ]);
    expect(await app.left()).toEqual(['held', 'runs', 'waits']);
    expect((await app.audit()).totalHits).toBe(4);
  });
});

onEachStore('a hold', (store) => {
  it('keeps the whole family from the cleaner and from manual deletes, until it is released', async () => {
    const app = await cleanerApp(store);
    await app.seed(FAMILY);
    await app.hold('mid');
    expect(await app.pass()).toMatchObject({ deleted: 0, keptByReason: { held: 1, 'family-held': 3 } });
    for (const { id } of FAMILY) expect((await remove(app, id)).status).toBe(409);
    await app.delete('/api/retention/holds/mid');
    expect((await app.call('DELETE', '/api/retention/holds/mid')).status).toBe(404);
    expect(await app.pass()).toMatchObject({ deleted: 4 });
    expect((await app.call('PUT', '/api/retention/holds/mid')).status).toBe(404);
  });

  it('can be repeated, and keeps its reason unless a new one is given', async () => {
    const app = await cleanerApp(store);
    const id = 'odd %2F+ /id';
    await app.seed([{ id }]);
    const first = await app.hold(id, 'case 12');
    app.clock.advance(MINUTE);
    expect(await app.put(`/api/retention/holds/${encodeURIComponent(id)}`)).toEqual(first);
    await app.hold(id, 'case 13');
    expect(await app.get('/api/retention/holds')).toEqual([{ ...first, workflowId: id, reason: 'case 13' }]);
  });
});

onEachStore('the audit trail', (store) => {
  it('is filtered and paged, newest first, and pruned after its own retention', async () => {
    const app = await cleanerApp(store, { 'batch-size': 4, 'audit-retention-days': 10 });
    await app.seed([...many(11, (index) => ({ name: index % 3 ? 'mail' : 'pay' })), { id: 'young', age: 0 }]);
    await app.pass();
    app.clock.advance(5 * DAY);
    await remove(app, 'young');

    const all = idsOf((await app.audit()).results);
    expect([all.length, all[0]]).toEqual([12, 'young']);
    for (let start = 0; start <= 12; start++) {
      const { totalHits, results } = await app.audit(`start=${start}&size=3`);
      expect([totalHits, idsOf(results)]).toEqual([12, all.slice(start, start + 3)]);
    }
    const now = app.clock.now();
    const queries = [
      'workflowName=pay',
      'by=request',
      `from=${now}`,
      `to=${now - 1}`,
      'size=0',
      'workflowId=young&by=cleaner',
    ];
    const hits = await Promise.all(queries.map(async (query) => (await app.audit(query)).totalHits));
    expect(hits).toEqual([4, 1, 1, 11, 12, 0]);

    app.clock.advance(6 * DAY);
    await eventually(app.clock, async () => idsOf((await app.audit()).results)).toEqual(['young']);
  });
});

describe('the archive', () => {
  it('holds each workflow as the API showed it, 64-bit integers included, also after a manual delete', async () => {
    const folder = scratchFolder();
    const app = await cleanerApp('sqlite', { 'archive-directory': folder });
    await app.seed([{ id: 'one', input: '{"n":9007199254740993,"text":"line\\nbreak \\u0000 \\ud800"}' }]);
    const shown = await app.get('/api/workflow/one');
    await app.dryRun();
    expect(filesUnder(folder)).toEqual([]);
    await remove(app, 'one');
    const tasks = [{ ...shown.tasks[0], logs: [expect.objectContaining({ log: 'done' })] }];
    expect(filesUnder(folder).flatMap(readArchive)).toEqual([{ ...shown, tasks }]);
    expect(shown).toMatchObject({ input: { n: 9007199254740993n }, tasks: { length: 1 } });
  });

  it('keeps the family of a workflow that is too damaged to copy, and lets the rest go', async () => {
    const app = await cleanerApp('sqlite', { 'archive-directory': scratchFolder() });
    await app.seed([{ id: 'parent' }, { id: 'damaged', parent: 'parent', input: '{' }, { id: 'sound' }]);
    expect(await app.pass()).toMatchObject({ state: 'PARTIAL', deleted: 1, failed: 2 });
    expect(await app.left()).toEqual(['damaged', 'parent']);
    const alert = { state: 'open', details: { state: 'PARTIAL' } };
    expect((await app.get('/api/alerts?type=cleanup-failed')).results).toMatchObject([alert]);
  });
});

describe('bad requests', () => {
  it('are refused by field, and change nothing', async () => {
    const app = await cleanerApp();
    const rules = [{ workflow: 'a', statuses: ['FAILED'], days: 90 }];
    await app.seed(many(1));
    await app.put('/api/retention/rules', [{ ...rules[0], keepLatest: null }]);
    const refused = [
      ['PUT', 'rules', [{ workflow: 'a', days: -1 }], '0.days'],
      ['PUT', 'rules', [{ workflow: 'a', days: 1, statuses: ['RUNNING'] }], '0.statuses.0'],
      ['PUT', 'rules', [{ workflow: 'a', days: 1, statuses: [] }], '0.statuses'],
      ['PUT', 'rules', [{ workflow: ' ', days: 1 }], '0.workflow'],
      ['PUT', 'rules', [{ workflow: 'a', days: 1, keeplatest: 5 }], 'keeplatest'],
      ['PUT', 'rules', [...rules, ...rules], '1.workflow'],
      ['PUT', 'holds/w000000', { reason: 'a\0b' }, 'reason'],
      ['PUT', 'holds/a%00b', {}, 'workflowId'],
      ['POST', 'runs?dryrun=true', undefined, 'dryrun'],
      ['POST', 'runs?dryRun=yes', undefined, 'dryRun'],
      ['POST', 'runs', { dryRun: true }, 'go in the query'],
      ['GET', 'audit?from=yesterday', undefined, 'from'],
    ];
    for (const [method, path, body, field] of refused) {
      const reply = await app.call(method, `/api/retention/${path}`, body);
      expect([path, reply.status, reply.body.message]).toEqual([path, 400, expect.stringContaining(field)]);
    }
    expect(await app.get('/api/retention/rules')).toEqual(rules);
    expect(await app.get('/api/retention/runs')).toEqual([]);
    expect((await app.call('GET', '/api/retention/runs/none')).status).toBe(404);
  });

  it.each(['dryRun', 'dryRun='])('a bare ?%s is a dry run, never a real one', async (query) => {
    const app = await cleanerApp();
    await app.seed(many(1));
    expect(await app.post(`/api/retention/runs?${query}&wait`)).toMatchObject({ wouldDelete: 1, deleted: 0 });
  });
});
