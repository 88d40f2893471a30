import { expect, it } from 'vitest';
import { HOUR, MINUTE } from '../../src/common/clock.js';
import { onEachStore, scratchFolder } from '../support/stores.js';
import { cleanerApp, filesUnder, many } from './harness.js';

const EMAIL = 'jane@example.com';
const SUBJECT = { reason: 'Request 14 of customer-7', correlationId: 'customer-7' };

const erase = (app, body, query = '') => app.post(`/api/retention/erasures${query}`, body);
const remainders = ({ notReached }) => notReached.map(({ kind, id }) => `${kind} ${id}`).sort();

onEachStore('an erasure', (store) => {
  it('deletes without a copy, stops serving earlier copies, and lists what it could not reach', async () => {
    const archive = scratchFolder();
    const app = await cleanerApp(store, { 'archive-directory': archive });
    const hers = (id, more) => ({ id, correlationId: 'customer-7', age: 1, ...more });
    await app.seed([
      hers('old', { age: 40 }),
      { id: 'old-child', parent: 'old' },
      hers('old-held', { age: 40 }),
      { id: 'other-old' },
    ]);
    await app.pass();
    const [file] = filesUnder(archive);
    await app.put('/api/retention/legal-holds/earlier', { reason: 'Audit', to: '2020-01-01T00:00:00Z' });
    await app.put('/api/retention/legal-holds/tax', { reason: 'Audit', workflowIds: ['held', 'old-held'] });
    await app.seed([
      ...[hers('done'), { id: 'child', parent: 'done' }, hers('held'), hers('running', { status: 'RUNNING' })],
      ...[
        { id: 'batch' },
        hers('part', { parent: 'batch' }),
        hers('polled'),
        { id: 'other', correlationId: 'customer-70' },
      ],
    ]);
    const record = {
      execution_id: 'polled',
      schedule_name: 'gone',
      scheduled_time: 0,
      execution_time: 0,
      state: 'POLLED',
    };
    await app.database.insertMany('workflow_schedule_execution', [{ ...record, lease_until: app.clock.now() + HOUR }]);

    const dryRun = await erase(app, SUBJECT, '?dryRun');
    expect(await app.left()).toHaveLength(8);
    const report = await erase(app, SUBJECT);
    expect(report).toMatchObject({ erased: 3, deletedEarlier: 2, more: false });
    expect(dryRun).toEqual({ ...report, id: dryRun.id, dryRun: true, erased: 0, wouldErase: 3 });
    expect(remainders(report)).toEqual([
      `archive-file ${file}`,
      'held held',
      'held old-held',
      'parent batch',
      'polled polled',
      'running running',
    ]);
    expect(await app.left()).toEqual(['batch', 'held', 'other', 'polled', 'running']);
    expect(filesUnder(archive)).toEqual([file]);

    const statusOf = async (id) => (await app.call('GET', `/api/retention/archive/${id}`)).status;
    expect(await Promise.all(['done', 'old', 'old-child', 'old-held', 'other-old'].map(statusOf))).toEqual([
      410, 410, 410, 200, 200,
    ]);
    const entries = await app.audit(`passId=${report.id}`);
    expect(entries.results).toEqual(
      Array(5).fill(expect.objectContaining({ by: 'erasure', reason: 'Request 14 of [erased]' })),
    );
    expect((await app.audit('correlationId=customer-7')).results).toMatchObject([{ workflowId: 'old-held' }]);

    const again = await erase(app, { reason: 'Again', workflowIds: ['old', 'other-old', 'typo'] });
    expect(remainders(again)).toEqual([`archive-file ${file}`, 'not-found typo']);
    expect((await app.audit(`passId=${again.id}`)).results).toMatchObject([{ workflowId: 'other-old' }]);
  });

  it('clears the data from schedule records, history and alerts, and names the schedule that still has it', async () => {
    const app = await cleanerApp(store);
    const inputParameters = { terminationStatus: 'FAILED', terminationReason: 'No mailbox ${workflow.input.email}' };
    await app.put('/api/metadata/workflow', [
      { name: 'mail', tasks: [{ name: 't', taskReferenceName: 't', type: 'TERMINATE', inputParameters }] },
    ]);
    const startWorkflowRequest = { name: 'mail', correlationId: 'customer-7', input: { email: EMAIL } };
    await app.post('/api/scheduler/schedules', { name: 'news', cronExpression: '0 0 0 1 1 *', startWorkflowRequest });
    await app.post('/api/scheduler/schedules/news/run');
    const places = [
      '/api/scheduler/schedules/news/executions',
      '/api/scheduler/search/executions',
      '/api/scheduler/runs',
      '/api/scheduler/attention',
      '/api/alerts',
      '/api/retention/audit',
    ];
    const quoting = async () => {
      const texts = await Promise.all(places.map(async (path) => JSON.stringify(await app.get(path))));
      return places.filter((_, index) => /jane|customer-7/.test(texts[index]));
    };
    await expect.poll(async () => (await app.get(places[0]))[0]).toMatchObject({ workflowStatus: 'FAILED' });
    await expect.poll(quoting).toEqual(places.slice(0, -1));

    const report = await erase(app, SUBJECT);
    expect(report).toMatchObject({ erased: 1, recordsCleared: 1, notReachedByKind: { schedule: 1, 'change-log': 1 } });
    expect(await quoting()).toEqual([]);
    expect(await app.get(places[0])).toMatchObject([{ state: 'EXECUTED', workflowName: 'mail' }]);
  });
});

it('lists an archived parent, whose copy holds the data of an erased child', async () => {
  const app = await cleanerApp('sqlite', { 'archive-directory': scratchFolder() });
  await app.seed([{ id: 'batch' }, { id: 'part', parent: 'batch', correlationId: 'customer-7' }]);
  await app.pass();
  expect(remainders(await erase(app, SUBJECT))).toEqual([expect.stringMatching(/^archive-file /), 'parent batch']);
  await erase(app, { reason: 'Request 14', workflowIds: ['batch'] });
  expect(remainders(await erase(app, { reason: 'Again', workflowIds: ['part'] }))).not.toContain('parent batch');
});

it('stops a slow erasure in time to report, and erases the rest when it is repeated', async () => {
  const app = await cleanerApp();
  await app.seed(many(300, () => ({ correlationId: 'customer-7' })));
  app.events.on('workflowsDeleted', () => app.clock.advance(MINUTE));
  expect(await erase(app, SUBJECT)).toMatchObject({ erased: 250, more: true });
  expect(await erase(app, SUBJECT)).toMatchObject({ erased: 50, more: false });
  expect(await app.left()).toEqual([]);
});

it('erases nothing on an unclear request', async () => {
  const app = await cleanerApp();
  await app.seed([{ id: 'run', correlationId: 'customer-7' }]);
  for (const [body, query = ''] of [
    [{ correlationId: 'customer-7' }],
    [{ reason: 'r' }],
    [{ ...SUBJECT, workflowIds: ['run'] }],
    [{ ...SUBJECT, dryrun: true }],
    [SUBJECT, '?dryrun=true'],
  ]) {
    expect((await app.call('POST', `/api/retention/erasures${query}`, body)).status).toBe(400);
  }
  expect(await erase(app, { ...SUBJECT, dryRun: true })).toMatchObject({ wouldErase: 1 });
  expect(await app.left()).toEqual(['run']);
});
