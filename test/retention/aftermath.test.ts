/** What a crash, an outage or the end of a pass leaves behind must neither be harmed by the cleaner nor hold it up. */

import { sql } from 'kysely';
import { describe, expect, it, vi } from 'vitest';
import { HOUR, MINUTE } from '../../src/common/clock.js';
import { SqlLeaseStore } from '../../src/storage/retention/lease-store.js';
import { backUp } from '../../src/storage/sqlite/backup.js';
import { SqliteFile } from '../../src/storage/sqlite/binding.js';
import { eventually } from '../support/eventually.js';
import { emptyDatabase, onEachStore, testDatabase } from '../support/stores.js';
import { cleanerApp, idsIn, many } from './harness.js';

onEachStore('a run whose record is still POLLED', (store) => {
  it('stays with its family until the record is settled, or recovery would start it again', async () => {
    const app = await cleanerApp(store);
    await app.seed([{ id: 'run' }, { id: 'child', parent: 'run' }, { id: 'other' }]);
    const now = app.clock.now();
    const record = { execution_id: 'run', schedule_name: 'nightly', scheduled_time: now, execution_time: now };
    await app.database.insertMany('workflow_schedule_execution', [
      { ...record, org_id: 'default', state: 'POLLED', lease_holder: 'dead', lease_until: now + HOUR },
    ]);
    expect(await app.pass()).toMatchObject({ state: 'COMPLETED', deleted: 1, keptByReason: { changed: 2 } });
    const refused = await app.call('DELETE', '/api/workflow/run/remove');
    expect(refused).toMatchObject({ status: 409, body: { message: expect.stringContaining('scheduler') } });
    expect(await app.left()).toEqual(['child', 'run']);

    await app.database.query.updateTable('workflow_schedule_execution').set({ state: 'EXECUTED' }).execute();
    expect(await app.pass()).toMatchObject({ deleted: 2 });
  });
});

describe('a lock that could not be released', () => {
  async function afterFailedRelease() {
    const app = await cleanerApp();
    const run = (text) => sql.raw(text).execute(app.database.query);
    await run("CREATE TRIGGER outage BEFORE DELETE ON lock_lease BEGIN SELECT RAISE(ABORT, 'out'); END");
    await app.pass();
    await run('DROP TRIGGER outage');
    return app;
  }

  it("does not keep out its own node's next pass", async () => {
    const app = await afterFailedRelease();
    expect(await app.pass()).toMatchObject({ state: 'COMPLETED' });
  });

  it('is released once the outage is over, long before its lease ends', async () => {
    const app = await afterFailedRelease();
    await eventually(app.clock, () => idsIn(app.database, 'lock_lease', 'name')).toEqual([]);
  });
});

describe('the next pass', () => {
  it('can start as soon as the report of the last says that it has ended', async ({ onTestFinished }) => {
    const app = await cleanerApp();
    const { drop } = SqlLeaseStore.prototype;
    const slow = vi.spyOn(SqlLeaseStore.prototype, 'drop').mockImplementationOnce(async function (...given) {
      await new Promise((resolve) => setTimeout(resolve, 500));
      return drop.apply(this, given);
    });
    onTestFinished(() => slow.mockRestore());
    const { id } = await app.post('/api/retention/runs');
    await expect.poll(() => app.report(id)).toMatchObject({ state: 'COMPLETED' });
    expect((await app.call('POST', '/api/retention/runs?wait=true')).status).toBe(200);
  });

  it("is refused while a dead holder's lease lasts, and says for how long that can be", async () => {
    const app = await cleanerApp('sqlite', { 'lock-lease-time': '90m' });
    const lease = { name: 'workflow-history-cleanup', holder: 'dead', expires_at: app.clock.now() + MINUTE };
    await app.database.insertMany('lock_lease', [lease]);
    expect(await app.call('POST', '/api/retention/runs')).toMatchObject({
      status: 409,
      body: { message: expect.stringContaining('free within 30 s') },
    });
  });
});

describe('a SQLite file', () => {
  it('that was restored from a dump cannot give space back, and is not asked to for ever', async () => {
    const url = await emptyDatabase();
    new SqliteFile(url).exec('CREATE TABLE restored (x); DROP TABLE restored').close();
    const database = await testDatabase('sqlite', { url });
    const facts = many(100).map(({ id }) => ({ name: id, value: 'x'.repeat(9000) }));
    await database.insertMany('downbeat_fact', facts);
    await database.query.deleteFrom('downbeat_fact').where('name', 'like', 'w0%').execute();
    expect(await database.reclaimSpace()).toBe(false);
  });

  it('that was restored from a backup still can', async () => {
    const [url, copy] = [await emptyDatabase(), await emptyDatabase()];
    await testDatabase('sqlite', { url });
    backUp(url, copy, false);
    const file = new SqliteFile(copy, { readOnly: true });
    expect(file.value('PRAGMA auto_vacuum')).toBe(2);
    file.close();
  });
});
