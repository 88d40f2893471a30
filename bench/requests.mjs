/** Single saves beside workflow starts, and what the page and the command line ask of 100,000 schedules. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runDownbeat } from '../test/support/servers/downbeat.mjs';
import { scratch } from '../test/support/servers/program.mjs';
import { withSql } from '../test/support/servers/sql.mjs';
import { dailyAt, defineWorkflow, saveSchedules } from '../test/support/servers/workload.mjs';
import { eachOf } from './support/each.mjs';
import { median, timed } from './support/figures.mjs';
import { releasedMain } from './support/release.mjs';
import { freshDatabase, STORES, withServer } from './support/server.mjs';
import { usageOf } from './support/usage.mjs';
import { leanClient } from './support/workers.mjs';

const API = '/api/scheduler';
const CLIENTS = 16;
const NOOP = [{ name: 'nothing', type: 'NOOP' }];

async function saveRates(server, count) {
  await defineWorkflow(server, 'job', ['step']);
  const { send, close } = leanClient(server.url);
  const perSecond = async (call) => (count * 1000) / (await timed(() => eachOf(count, CLIENTS, call)));
  const save = (description) => (index) =>
    send('POST', `${API}/schedules`, {
      name: `s-${index}`,
      cronExpression: '0 0 0 1 1 *',
      description,
      startWorkflowRequest: { name: 'job' },
    });
  const start = () => send('POST', '/api/workflow', { name: 'job' });
  // The first round of each warms the server up.
  for (const call of [start, save('first')]) await eachOf(count / 5, CLIENTS, call);
  const rates = {
    startsPerSecond: await perSecond(start),
    createsPerSecond: await perSecond((index) => save('new')(count + index)),
    updatesPerSecond: await perSecond((index) => save('changed')(count + index)),
  };
  await close();
  return rates;
}

/** Tagged daily schedules of 20 teams, on 600 different minutes, none of them in the next few hours. One in ten has jitter. */
function scheduleAt(index, now) {
  return {
    name: `job-${10_000_000 + index}`,
    cronExpression: dailyAt(now - (now % 60_000) + (360 + (index % 600)) * 60_000),
    startWorkflowRequest: { name: 'job', input: { customer: index } },
    policy: index % 10 === 0 ? { jitterMaxMs: 300_000 } : undefined,
    tags: [{ key: 'team', value: `team-${index % 20}` }],
  };
}

/** Version 0.1.0 saves tags with one request for each schedule, so SQL gives it the tags of `scheduleAt`. */
const INSERT_TAGS = `
  INSERT INTO schedule_tag (org_id, schedule_name, position, tag_key, tag_value)
  SELECT org_id, schedule_name, 0, 'team', 'team-' || (CAST(substr(schedule_name, 5) AS INTEGER) % 20)
  FROM workflow_schedule`;

/** `main` is the command of version 0.1.0, or undefined for this build. */
async function filledDatabase(store, count, main) {
  const [database, now] = [await freshDatabase(store), Date.now()];
  await withServer({ database, main }, async (server) => {
    await defineWorkflow(server, 'job', NOOP);
    const withTags = { post: (path, body) => server.post(`${path}?withTags=true`, body) };
    await saveSchedules(main ? server : withTags, count, (index) => scheduleAt(index, now));
  });
  await withSql(database.url, async (sql) => {
    if (main) await sql.rows(INSERT_TAGS);
    if (store === 'postgres') await sql.rows('VACUUM ANALYZE');
  });
  return database;
}

const POLLED = {
  overview: '/overview?summary=true',
  overviewByName: '/overview?summary=true&search=0042',
  overviewByTag: '/overview?summary=true&tag=team:team-7',
  overviewByState: '/overview?summary=true&state=active',
  tags: '/tags',
  schedule: '/schedules/job-10000042',
  changes: '/../changes?kind=schedule&name=job-10000042',
  health: '/../health',
};

async function requestTimes(server) {
  const figures = {};
  for (const [name, path] of Object.entries({ ...POLLED, load: '/load' })) {
    const times = [];
    for (let round = 0; round < 5; round++) times.push(await timed(() => server.get(API + path)));
    figures[`${name}Ms`] = median(times);
  }
  return { slowestPolledMs: Math.max(...Object.keys(POLLED).map((name) => figures[`${name}Ms`])), ...figures };
}

/** Memory is sampled, since a process that has ended no longer reports it. */
async function command(server, main, ...args) {
  const began = performance.now();
  const program = runDownbeat([...args, '--url', server.url], { main });
  let [megabytes, isRunning] = [0, true];
  const ended = program.succeeded().finally(() => (isRunning = false));
  ended.catch(() => {});
  for (; isRunning; await sleep(20)) {
    try {
      megabytes = usageOf(program.pid).peakMemoryMb;
    } catch {}
  }
  return { output: await ended, ms: performance.now() - began, megabytes };
}

async function fileTimes(server, count, main) {
  const folder = scratch('export');
  const file = join(folder.path, 'all.yaml');
  const exported = await command(server, main, 'export', '--only', 'schedules', '-o', file);
  const applied = await command(server, main, 'apply', file);
  const tagged = readFileSync(file, 'utf8').match(/value: team-/g)?.length ?? 0;
  folder.remove();
  if (tagged !== count) throw new Error(`export wrote the tags of ${tagged} schedules out of ${count}`);
  if (!applied.output.includes(`0 updated, ${count} unchanged`)) throw new Error(`apply said: ${applied.output}`);
  return {
    exportMs: exported.ms,
    exportMemoryMb: exported.megabytes,
    applyMs: applied.ms,
    applyMemoryMb: applied.megabytes,
  };
}

function manySchedules(store, { isReleased = false } = {}) {
  let database;
  return {
    name: `many-schedules/${store}${isReleased ? '-released' : ''}`,
    group: `many-schedules/${store}`,
    runs: 3,
    async measure({ quick }) {
      const count = quick ? 2000 : 100_000;
      const main = isReleased ? await releasedMain() : undefined;
      database ??= await filledDatabase(store, count, main);
      return withServer({ database, main }, async (server) => ({
        ...(isReleased ? {} : await requestTimes(server)),
        ...(await fileTimes(server, count, main)),
      }));
    },
    end: () => database?.remove(),
  };
}

export const cases = STORES.flatMap((store) => [
  {
    name: `saves/${store}`,
    runs: 3,
    measure: ({ quick }) => withServer({ store }, (server) => saveRates(server, quick ? 500 : 5000)),
  },
  manySchedules(store),
  manySchedules(store, { isReleased: true }),
]);
