/** A database of each released format opens with the present code, and loses nothing. */

import { expect, test } from 'vitest';
import { HOUR } from '../../src/common/clock.js';
import { retentionStores } from '../../src/storage/retention/stores.js';
import { testApp } from '../support/app.js';
import { eventually } from '../support/eventually.js';
import { ManualClock } from '../support/manual-clock.js';
import { withSql } from '../support/servers/sql.mjs';
import { emptyDatabase, onEachStore, testDatabase } from '../support/stores.js';
import { copyOfSaved, emptyTablesOf, savedFormats, schemaOf } from './saved-database.js';
import { recordsOf, SCHEDULES, SETTINGS, statusOf, T0 } from './story.js';

async function open(format, store, settings = {}) {
  const saved = await copyOfSaved(format, store);
  const clock = new ManualClock(saved.now);
  const app = await testApp({ clock, settings: { ...SETTINGS, ...settings, 'downbeat.database.url': saved.url } });
  return { ...saved, app, clock };
}

for (const format of savedFormats()) {
  onEachStore(`a database of format ${format}`, (store) => {
    test('has rows in every table, and migrates to the schema of a new database', async () => {
      const [{ url }, fresh] = [await copyOfSaved(format, store), await emptyDatabase(store)];
      expect(await emptyTablesOf(url)).toEqual([]);
      await testDatabase(store, { url });
      await testDatabase(store, { url: fresh });
      const advice = 'A released migration has changed. Undo that, and add a migration: see docs/contributing.md';
      expect(await schemaOf(fresh), advice).toEqual(await schemaOf(url));
    });

    test('reads through the API as it did when it was made', async () => {
      const { app, replies, notes } = await open(format, store, { 'conductor.scheduler.enabled': false });
      for (const [path, body] of replies) expect({ path, body: await app.get(path) }).toMatchObject({ path, body });
      expect(await retentionStores(app.platform.database).notes.notesOf('remote')).toMatchObject(notes);
    });

    test('has a run history with the outcomes of its workflows, even of those whose records were pruned', async () => {
      const { url, now } = await copyOfSaved(format, store);
      await withSql(url, (sql) => sql.rows("DELETE FROM workflow_schedule_execution WHERE schedule_name = 'catch-up'"));
      const settings = { ...SETTINGS, 'conductor.scheduler.enabled': false, 'downbeat.database.url': url };
      const app = await testApp({ clock: new ManualClock(now), settings });
      const runsOf = async (name) =>
        (await app.get(`/api/scheduler/runs?schedule=${name}`)).results.map((run) => `${run.origin} ${run.outcome}`);
      expect(await runsOf('catch-up')).toEqual([...Array(4).fill('cron completed'), 'backfill completed']);
      expect(await runsOf('terminate-previous')).toEqual(['cron running', 'cron skipped', 'cron terminated']);
      const { results } = await app.get('/api/scheduler/attention');
      expect(results.map((row) => `${row.scheduleName} ${row.problem}`)).toEqual(
        expect.arrayContaining(['gives-up paused-itself', 'no-workflow failed']),
      );
    });

    test('goes on with its workflows: a timer fires, and workers finish their tasks', async () => {
      const { app, clock, ids } = await open(format, store);
      await app.post('/api/tasks', { workflowInstanceId: ids.working, taskId: ids.taskId, status: 'COMPLETED' });
      expect(await statusOf(app, ids.working)).toBe('COMPLETED');
      expect(await app.get('/api/tasks/poll/charge')).toMatchObject({ workflowInstanceId: ids.queued });
      const repeated = { name: 'billing', idempotencyKey: 'invoice-1', idempotencyStrategy: 'RETURN_EXISTING' };
      expect(await app.post('/api/workflow', repeated)).toBe(ids.working);

      expect(await statusOf(app, ids.sleeping)).toBe('RUNNING');
      clock.set(T0 + 4 * HOUR);
      await eventually(clock, () => statusOf(app, ids.sleeping)).toBe('COMPLETED');
    });

    test('goes on with its schedules: claimed, waiting and new slots start, and pauses hold', async () => {
      const { app, clock } = await open(format, store);
      const started = async (name) => {
        const records = (await recordsOf(app, name)).filter(({ state }) => state === 'EXECUTED');
        return records.map(({ scheduledTime }) => Math.floor((scheduledTime - T0) / HOUR)).sort((a, b) => a - b);
      };
      const running = (await recordsOf(app, 'buffer-one')).find(({ state }) => state === 'EXECUTED');
      await app.delete(`/api/workflow/${running.workflowId}`);
      clock.advance(60_000);
      await eventually(clock, () => started('stalled')).toEqual([3]);
      await eventually(clock, () => started('buffer-one')).toEqual([0, 3]);

      clock.set(T0 + 4 * HOUR);
      await eventually(clock, () => started('catch-up')).toEqual([-1, 0, 1, 2, 3, 4]);
      await eventually(clock, () => started('paused-until')).toEqual([4]);
      expect(await started('twice')).toHaveLength(2);
      expect(await app.get(`${SCHEDULES}/paused`)).toMatchObject({ paused: true, pausedReason: 'Ledger migration' });
    });

    test('goes on cleaning: the pass of the dead node is closed, and the next keeps what is held', async () => {
      const { app, clock, ids } = await open(format, store, { 'conductor.workflow-history-cleanup.batch-size': 100 });
      clock.advance(HOUR / 4);
      await eventually(clock, async () => (await app.get(`/api/retention/runs/${ids.pass}`)).state).toBe('INTERRUPTED');
      const report = await app.post('/api/retention/runs?wait=true');
      expect(report).toMatchObject({ state: 'COMPLETED', deleted: 0, keptByReason: { held: 1 } });
      expect(await statusOf(app, ids.held)).toBe('COMPLETED');
    });
  });
}
