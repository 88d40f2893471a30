import { createHash, randomBytes } from 'node:crypto';
import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { Unavailable } from '../../src/common/errors.js';
import { settingsFrom } from '../../src/config/settings.js';
import { Archive } from '../../src/retention/archive/archive.js';
import { FolderStore } from '../../src/retention/archive/folder-store.js';
import { atSuiteEnd } from '../support/app.js';
import { ManualClock } from '../support/manual-clock.js';
import { hasS3, S3_ENV, testProxy, testS3 } from '../support/servers.js';
import { onEachStore, scratchFolder } from '../support/stores.js';
import { cleanerApp, cleanup, filesUnder, many } from './harness.js';

const archived = (app, id) => app.call('GET', `/api/retention/archive/${id}`);
const check = (app) => app.get('/api/retention/archive-check');

it('leaves no file when the engine fails while it is written, nor when there is nothing to write', async () => {
  const folder = scratchFolder();
  const archive = new Archive(new FolderStore(folder), new ManualClock());
  const outage = new Unavailable('Conductor does not answer');
  async function* workflows(count) {
    for (let index = 0; index < count; index++) yield { workflowId: `w${index}` };
    if (count > 0) throw outage;
  }
  await expect(archive.write(workflows(1))).rejects.toBe(outage);
  expect(await archive.write(workflows(0))).toBeUndefined();
  expect(filesUnder(folder)).toEqual([]);
});

onEachStore('an archive in a folder', (store) => {
  it('serves a deleted workflow with its logs, and the audit says whose it was', async () => {
    const app = await cleanerApp(store, { 'archive-directory': scratchFolder() });
    const input = '{"big":9007199254740993,"text":"a\u2028b","_startedByScheduler":"nightly"}';
    await app.seed([{ id: 'mine', input, correlationId: 'customer-7' }, ...many(3)]);
    await app.pass();

    const { body } = await archived(app, 'mine');
    expect(body).toMatchObject({
      input: { big: 9007199254740993n, text: 'a\u2028b' },
      tasks: [{ logs: [{ log: 'done' }] }],
    });
    const archiveSha256 = createHash('sha256').update(readFileSync(body.archived.archive)).digest('hex');
    expect(body.archived).toMatchObject({ correlationId: 'customer-7', schedule: 'nightly', archiveSha256 });
    for (const query of ['correlationId=customer-7', 'schedule=nightly']) {
      expect(await app.audit(query)).toEqual({ totalHits: 1, results: [body.archived] });
    }
    const ids = (await app.audit()).results.map(({ id }) => id);
    for (const beforeId of ids) {
      const older = ids.filter((id) => id < beforeId);
      expect(await app.audit(`beforeId=${beforeId}`)).toMatchObject({
        totalHits: older.length,
        results: older.map((id) => ({ id })),
      });
    }
    expect((await archived(app, 'other')).status).toBe(404);
  });
});

it('finds files that are missing, damaged or altered, and follows an archive that was moved', async () => {
  const folder = join(scratchFolder(), 'archive');
  const app = await cleanerApp('sqlite', { 'archive-directory': folder, 'batch-size': 1 });
  await app.seed(many(4));
  await app.pass();
  expect(await check(app)).toMatchObject({ workflows: 4, withoutChecksum: 0, problems: [] });

  const files = (await app.audit()).results.map(({ archive }) => archive).reverse();
  rmSync(files[0]);
  writeFileSync(files[1], readFileSync(files[1]).subarray(0, 40));
  writeFileSync(files[2], gzipSync('{"workflowId":"w000002","status":"FAILED"}\n'));
  const problems = ['missing', 'damaged', 'altered'].map((kind, index) => ({ kind, file: files[index] }));
  expect(await check(app)).toMatchObject({ problems });
  expect(await archived(app, 'w000002')).toMatchObject({
    status: 502,
    body: { message: expect.stringContaining('SHA-256') },
  });

  await app.stop();
  renameSync(folder, `${folder}-moved`);
  const settings = { 'archive-directory': `${folder}-moved`, 'downbeat.database.url': app.databaseUrl };
  expect((await archived(await cleanerApp('sqlite', settings), 'w000003')).status).toBe(200);
});

it.each([
  [1, { seq: 1 }],
  [2, { seq: 1, logs: [{ log: 'done' }] }],
])('reads a file of format %i, for which the audit has no checksum', async (format, task) => {
  const folder = scratchFolder();
  const app = await cleanerApp('sqlite', { 'archive-directory': folder });
  await app.seed([{ id: 'old' }, { id: 'absent' }]);
  await app.pass();
  const [file] = filesUnder(folder);
  cpSync(new URL(`../released/archive-${format}.jsonl.gz`, import.meta.url), file);
  await app.database.query.updateTable('retention_audit_group').set({ archive_sha256: null }).execute();

  expect((await archived(app, 'old')).body).toMatchObject({
    workflowId: 'old',
    input: { account: 7 },
    tasks: [task],
  });
  expect(await check(app)).toMatchObject({ withoutChecksum: 2, problems: [{ kind: 'incomplete' }] });
});

it.each([
  ['archive-url', '/var/archive', 'archive-directory instead'],
  ['archive-url', 's3://minio:9000/bucket', 'goes in archive-endpoint'],
  ['archive-url', 's3://bucket/../other', 's3://BUCKET/PREFIX'],
  ['archive-endpoint', 'minio:9000', 'http or https URL'],
])('%s=%s is refused', (key, value, message) => {
  expect(() => settingsFrom(cleanup({ [key]: value }))).toThrow(message);
});

describe.skipIf(!hasS3)('an archive in S3', () => {
  const atEnd = atSuiteEnd();
  let s3: Awaited<ReturnType<typeof testS3>>;
  beforeAll(async () => {
    s3 = await testS3({ atEnd });
  }, 120_000);
  beforeEach(() => {
    for (const [name, value] of Object.entries(S3_ENV)) vi.stubEnv(name, value);
  });

  it('deletes only what was uploaded, through an outage in the middle of a pass', async () => {
    const proxy = await testProxy(s3.port);
    const app = await cleanerApp('sqlite', {
      'archive-url': `s3://${s3.bucket}/prüfung 1/`,
      'archive-endpoint': `http://127.0.0.1:${proxy.port}`,
      'batch-size': 2,
    });
    // Random text does not compress, so this one needs an upload in several parts.
    const large = randomBytes(6_000_000).toString('base64');
    await app.seed(many(6, (index) => ({ input: JSON.stringify({ text: index === 5 ? large : index }) })));
    app.events.once('workflowsDeleted', () => proxy.refuse());

    expect(await app.pass()).toMatchObject({
      state: 'FAILED',
      deleted: 2,
      error: expect.stringContaining('cannot be written'),
    });
    expect(await app.left()).toHaveLength(4);
    expect(await s3.keys('prüfung 1/')).toHaveLength(1);
    expect((await app.call('DELETE', '/api/workflow/w000004/remove')).status).toBe(503);
    expect((await archived(app, 'w000000')).status).toBe(503);

    proxy.blackHole();
    const { id } = await app.post('/api/retention/runs');
    await expect.poll(proxy.connections).toBeGreaterThan(0);
    expect(await app.post(`/api/retention/runs/${id}/stop`)).toMatchObject({ state: 'STOPPED', deleted: 0 });
    proxy.cut();

    proxy.restore();
    expect(await app.pass()).toMatchObject({ state: 'COMPLETED', deleted: 4 });
    expect((await archived(app, 'w000005')).body.input.text === large).toBe(true);
    const files = (await s3.keys('prüfung 1/')).map((key) => `s3://${s3.bucket}/${key}`);
    const checked = await check(app);
    expect(checked).toMatchObject({ workflows: 6, problems: [], files: { length: 3 } });
    expect(files).toEqual(expect.arrayContaining(checked.files));
  });

  it('deletes nothing with a wrong key, and says what the store answered', async () => {
    vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'wrong');
    const app = await cleanerApp('sqlite', { 'archive-url': `s3://${s3.bucket}`, 'archive-endpoint': s3.url });
    await app.seed(many(1));
    expect(await app.pass()).toMatchObject({
      state: 'FAILED',
      deleted: 0,
      error: expect.stringContaining('403 (SignatureDoesNotMatch'),
    });
  });
});
