/** Saves a database of the present format for each store, with what the API says of it, and an archive file. */

import { cpSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { FORMAT_VERSION } from '../../src/storage/migrations/formats.js';
import { cleanerApp, filesUnder } from '../retention/harness.js';
import { testApp } from '../support/app.js';
import { ManualClock } from '../support/manual-clock.js';
import { until } from '../support/servers/program.mjs';
import { scratchFolder } from '../support/stores.js';
import { emptyTablesOf, saveDatabase } from './saved-database.js';
import { liveThrough, SCHEDULES, SETTINGS, START } from './story.js';

const LISTS = [
  'scheduler/calendars',
  'scheduler/search/executions?size=1000',
  'scheduler/runs?size=1000',
  'scheduler/attention',
  'changes?size=1000',
  'changes/owners',
  'alerts?size=1000',
  'metadata/workflow',
  'metadata/workflow/billing/tags',
  'metadata/taskdefs',
  'tasks/queue/sizes?taskType=charge',
  'tasks/queue/polldata?taskType=charge',
  'retention/rules',
  'retention/holds',
  'retention/legal-holds',
  'retention/audit',
  // Without the pass that is under way, which a restart closes.
  'retention/runs?start=1',
];

async function readWhole(app, { taskId }) {
  const replies = {};
  const read = async (path) => {
    replies[path] = await app.get(path);
    return replies[path];
  };
  for (const path of [...LISTS, `tasks/${taskId}/log`]) await read(`/api/${path}`);
  for (const { name } of await read(SCHEDULES)) {
    for (const part of ['executions', 'tags', 'backfill', 'next-execution-times']) {
      await read(`${SCHEDULES}/${encodeURIComponent(name)}/${part}`);
    }
  }
  // A server that starts tries the pending messages again.
  for (const alert of replies['/api/alerts?size=1000'].results) {
    alert.deliveries = alert.deliveries.map(({ channel, state }) => ({ channel, state }));
  }
  const { results } = await app.get('/api/workflow/search?size=1000');
  for (const { workflowId } of results) await read(`/api/workflow/${workflowId}`);
  return replies;
}

/** The clock stands still, so the loops come to rest. */
const readAtRest = (app, ids) =>
  until('the server to come to rest', async () => {
    const before = await readWhole(app, ids);
    await sleep(1000);
    return isDeepStrictEqual(before, await readWhole(app, ids)) && before;
  });

test.each(['sqlite', 'postgres'])('%s', async (store) => {
  const clock = new ManualClock(START);
  const app = await testApp({ store, clock, settings: SETTINGS });
  const facts = await liveThrough(app, clock, store);
  const replies = await readAtRest(app, facts.ids);

  expect(await emptyTablesOf(app.databaseUrl), 'tables that story.ts leaves empty').toEqual([]);
  const records = Object.entries(replies).flatMap(([path, body]) => (path.endsWith('/executions') ? body : []));
  const states = new Set(records.map(({ state }) => state));
  expect(states).toEqual(new Set(['POLLED', 'EXECUTED', 'FAILED', 'SKIPPED', 'WAITING']));
  await saveDatabase(FORMAT_VERSION, store, app.databaseUrl, { ...facts, replies });
});

test('archive', async () => {
  const folder = scratchFolder();
  const app = await cleanerApp('sqlite', { 'archive-directory': folder });
  await app.seed([{ id: 'old', input: '{"account":7}' }]);
  await app.pass();
  cpSync(filesUnder(folder)[0], `test/released/archive-${FORMAT_VERSION}.jsonl.gz`);
});
