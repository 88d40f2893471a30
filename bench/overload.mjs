/**
 * Large data and heavy requests, one scenario after another, each on a fresh server with a 512 MB heap. An unrelated
 * every-second schedule fires throughout, and the figure that counts is how late it ever was.
 */

import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../test/support/servers/program.mjs';
import { runsOf } from '../test/support/servers/runs.mjs';
import { countRows, withSql } from '../test/support/servers/sql.mjs';
import { defineWorkflow, secondAfter, sleepUntil } from '../test/support/servers/workload.mjs';
import { terminationsAndPolls, wideFork } from './engine-load.mjs';
import { print, timed } from './support/figures.mjs';
import { idleSchedules, manyRecords } from './support/fixtures.mjs';
import { STORES, withServer } from './support/server.mjs';

const API = '/api/scheduler';
const EVERY_SECOND = '* * * * * *';
const NOOP = [{ name: 'nothing', type: 'NOOP' }];
const nodeFlags = ['--max-old-space-size=512'];

const numbered = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}-${index}`);
const runCount = (url, workflow) => countRows(url, `workflow WHERE name = '${workflow}'`);

/** Reads a whole reply without keeping it. */
async function download(server, path) {
  const reply = await fetch(server.url + path);
  if (!reply.ok) throw new Error(`GET ${path}: ${reply.status} ${await reply.text()}`);
  await reply.body.pipeTo(new WritableStream());
}

async function saveLarge(server, count, megabytes, fields) {
  await defineWorkflow(server, 'large', NOOP);
  const startWorkflowRequest = { name: 'large', input: { text: 'x'.repeat(megabytes * 1e6) } };
  const names = numbered('large', count);
  for (const name of names)
    await server.post(`${API}/schedules`, { name, cronExpression: '0 0 0 * * *', startWorkflowRequest, ...fields });
  return names;
}

/** Each has `run(server, database, scale)`, which may return figures, and optionally `template`, `settings` and `only`. */
const SCENARIOS = {
  largeHerd: {
    async run(server, { url }, scale) {
      const once = { cronExpression: EVERY_SECOND, paused: true, policy: { maxRuns: 1 } };
      const names = await saveLarge(server, scale(900), 1, once);
      // They share the slot at which their pause ends. Writing the pause takes a while.
      const slot = secondAfter(scale(120_000));
      await server.put(`${API}/bulk/pause?until=${slot}`, names);
      if (Date.now() > slot) throw new Error('The schedules were not paused before their slot');
      await sleepUntil(slot);
      const isDone = async () => (await runCount(url, 'large')) === names.length;
      return { largeHerdMs: await timed(() => until('the herd', isDone, { timeoutMs: 600_000, everyMs: 500 })) };
    },
  },
  largeLoad: {
    async run(server, _, scale) {
      await saveLarge(server, scale(300), 2);
      return { largeLoadMs: await timed(() => download(server, `${API}/load`)) };
    },
  },
  largeOverview: {
    async run(server, _, scale) {
      await saveLarge(server, scale(60), 5);
      await Promise.all([1, 2, 3].map(() => download(server, `${API}/overview`)));
      return { summaryOverviewMs: await timed(() => download(server, `${API}/overview?summary=true`)) };
    },
  },
  allSchedules: {
    template: (store, scale) => idleSchedules(store, scale(100_000)),
    run: async (server) => ({ allSchedulesMs: await timed(() => download(server, `${API}/schedules`)) }),
  },
  manyRecords: {
    template: (store, scale) => manyRecords(store, 200, scale(10_000)),
    settings: (scale) => ({ 'conductor.scheduler.archival-max-records': scale(10_000) }),
    async run(server, _, scale) {
      await server.put(`${API}/bulk/resume`, numbered('busy', 200));
      let slowest = 0;
      for (const end = Date.now() + scale(60_000); Date.now() < end; await sleep(1000))
        slowest = Math.max(slowest, await timed(() => download(server, `${API}/overview`)));
      return { busyOverviewMs: slowest };
    },
  },
  terminations: {
    only: 'postgres',
    run: (server, database, scale) =>
      withServer({ database, nodeFlags }, async (second) => {
        const { deadlocks } = await terminationsAndPolls([server, second], database, scale(30));
        return { deadlocks };
      }),
  },
  abandonedLoads: {
    template: (store, scale) => idleSchedules(store, scale(100_000)),
    async run(server) {
      const abandon = () => fetch(`${server.url}${API}/load`, { signal: AbortSignal.timeout(30) }).catch(() => {});
      await Promise.all([1, 2, 3, 4].map(abandon));
      return { loadAfterAbandonedMs: await timed(() => download(server, `${API}/load`)) };
    },
  },
  wideFork: { run: (server, _, scale) => wideFork(server, scale(10_000)) },
};

/** A slot that never started counts as late until the end. */
async function latenessDuring(server, { url }, work) {
  await defineWorkflow(server, 'probe', NOOP);
  const probe = { name: 'probe', cronExpression: EVERY_SECOND, startWorkflowRequest: { name: 'probe' } };
  await server.post(`${API}/schedules`, { ...probe, runCatchupScheduleInstances: true });
  const from = secondAfter(0);
  await sleepUntil(from - 100);
  const figures = await work();
  const to = secondAfter(0);
  await sleepUntil(to + 2000);
  const runs = await withSql(url, (sql) => sql.rows(`SELECT slot, start_time FROM ${runsOf(sql, 'probe')}`));
  const startOf = new Map(runs.map(({ slot, start_time }) => [slot, start_time]));
  let lateMs = 0;
  for (let slot = from; slot <= to; slot += 1000) lateMs = Math.max(lateMs, (startOf.get(slot) ?? Date.now()) - slot);
  return { lateMs, figures };
}

/** Nothing fires during this pause, so what counts is how many waiting slots start after it is confirmed. */
async function startsAfterPause(server, { url }) {
  await defineWorkflow(server, 'buffered', NOOP);
  const buffered = { name: 'buffered', cronExpression: '0 * * * * *', policy: { overlap: 'buffer-all' } };
  await server.post(`${API}/schedules`, { ...buffered, startWorkflowRequest: { name: 'buffered' } });
  await server.post(`${API}/schedules/buffered/backfill`, { from: Date.now() - 200 * 60_000, to: Date.now() });
  await until('the first start', async () => (await runCount(url, 'buffered')) > 0, { everyMs: 5 });
  await server.get(`${API}/admin/pause`);
  const pausedAt = Date.now();
  await sleep(2000);
  if ((await runCount(url, 'buffered')) >= 200) throw new Error('No slot was left waiting at the pause');
  return countRows(url, `workflow WHERE start_time > ${pausedAt}`);
}

async function measure(store, quick) {
  const scale = (size) => (quick ? Math.max(3, Math.floor(size / 30)) : size);
  const all = { worstLateMs: 0 };
  for (const [name, { only = store, template, settings, run }] of Object.entries(SCENARIOS)) {
    if (only !== store) continue;
    const options = { store, nodeFlags, template: await template?.(store, scale), settings: settings?.(scale) };
    const { lateMs, figures } = await withServer(options, (server, database) =>
      latenessDuring(server, database, () => run(server, database, scale)),
    );
    print(`  ${name}`, { lateMs, ...figures });
    Object.assign(all, { worstLateMs: Math.max(all.worstLateMs, lateMs), [`${name}LateMs`]: lateMs, ...figures });
  }
  return { ...all, startsAfterPause: await withServer({ store, nodeFlags }, startsAfterPause) };
}

export const cases = STORES.map((store) => ({
  name: `overload/${store}`,
  runs: 1,
  measure: ({ quick }) => measure(store, quick),
}));
