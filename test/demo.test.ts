import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { startApp } from '../src/app.js';
import { DAY } from '../src/common/clock.js';
import { settingsFrom } from '../src/config/settings.js';
import { prepareDemo } from '../src/demo/demo.js';
import { atSuiteEnd, clientOf } from './support/app.js';
import { scratchFolder, testLog } from './support/stores.js';

const atEnd = atSuiteEnd();
const usersFolder = scratchFolder(atEnd);
const the = {};

const latestOf = (name) => the.api.get(`/api/scheduler/schedules/${name}/executions`);
const count = async (query) => (await the.api.get(`/api/workflow/search?query=${encodeURIComponent(query)}`)).totalHits;
const some = (fields) => expect.arrayContaining([expect.objectContaining(fields)]);

beforeAll(async () => {
  const given = settingsFrom({
    'downbeat.port': 0,
    'downbeat.database.url': join(usersFolder, 'real.db'),
    'conductor.workflow-history-cleanup.archive-directory': usersFolder,
  });
  const app = await startApp(await prepareDemo(given, [], scratchFolder(atEnd), testLog), { log: testLog });
  atEnd(() => app.stop());
  the.api = clientOf(app.url);
});

test('the demo has schedules that run, fail, skip and rest', async () => {
  await expect.poll(() => latestOf('heartbeat')).toEqual(some({ workflowStatus: 'COMPLETED' }));
  await expect.poll(() => latestOf('failing-import')).toEqual(some({ workflowStatus: 'FAILED' }));
  await expect.poll(() => latestOf('slow-index')).toEqual(some({ state: 'SKIPPED', reason: 'overlap' }));
  expect((await latestOf('nightly-billing')).length).toBeGreaterThanOrEqual(7);
  expect(await the.api.get('/api/scheduler/schedules')).toEqual(some({ name: 'paused-digest', paused: true }));
  expect(await the.api.get('/api/scheduler/schedules/tags?tag=team:finance')).toHaveLength(2);
  expect(await the.api.get('/api/scheduler/calendars')).toMatchObject([{ name: 'holidays' }]);
});

test("the demo's history waits for a dry run and a real one, which touch nothing of the user's", async () => {
  for (const status of ['COMPLETED', 'FAILED', 'TERMINATED', 'TIMED_OUT']) {
    expect(await count(`status=${status} AND endTime<${Date.now() - 90 * DAY}`), status).toBeGreaterThan(0);
  }
  const overview = await the.api.get('/api/retention');
  expect(overview.lastRun).toBeUndefined();
  expect(overview.nextRunTime).toBeGreaterThan(Date.now() + DAY);

  const dry = await the.api.post('/api/retention/runs?dryRun=true&wait=true');
  expect(dry.wouldDelete).toBeGreaterThan(50);
  expect(Object.keys(dry.keptByReason)).toEqual(expect.arrayContaining(['held', 'family-running', 'young']));
  expect(await the.api.post('/api/retention/runs?wait=true')).toMatchObject({
    state: 'COMPLETED',
    deleted: dry.wouldDelete,
  });
  expect(readdirSync(usersFolder)).toEqual([]);
});
