/** The herd: many schedules due in one second, timed from outside until all their tasks can be polled. */

import { setTimeout as sleep } from 'node:timers/promises';
import { queryOnce } from '../test/support/servers/postgres.mjs';
import { assertFaultless, finalAudit } from '../test/support/servers/runs.mjs';
import { dailyAt, defineWorkflow, saveSchedules, secondAfter, sleepUntil } from '../test/support/servers/workload.mjs';
import { percentile, timed } from './support/figures.mjs';
import { largeInstallation } from './support/fixtures.mjs';
import { LeadTooShort, withLead } from './support/lead.mjs';
import { releasedMain } from './support/release.mjs';
import { STORES, withServer } from './support/server.mjs';
import { usageOf } from './support/usage.mjs';

const ZONES = [
  ...['UTC', 'America/Los_Angeles', 'America/New_York', 'America/Sao_Paulo', 'Europe/London', 'Europe/Berlin'],
  ...['Africa/Lagos', 'Asia/Kolkata', 'Asia/Kathmandu', 'Asia/Tokyo', 'Australia/Sydney', 'Pacific/Auckland'],
];
/** The server is left alone for at least this long before the slot. */
const CALM_MS = 1000;
const LONGEST_HERD_MS = 300_000;
const PROBE_EVERY_MS = 10;
const PROBES = ['/api/scheduler/schedules/herd-0', '/api/metadata/workflow/herd', '/health'];

/** No run ends during the herd, so nothing is sent to this address. */
const ALERT_SETTINGS = { 'downbeat.alerts.webhook-url': 'http://127.0.0.1:9/', 'downbeat.metrics.per-schedule': true };
const REAL_POLICY = {
  overlap: 'skip',
  succeedWithin: '1h',
  inputs: { day: { from: 'slot', add: '-1d', format: 'yyyy-MM-dd' } },
};

async function saveHerd(server, database, count, slot, policy) {
  const crons = ZONES.map((zoneId) => ({ zoneId, cronExpression: dailyAt(slot, zoneId) }));
  await defineWorkflow(server, 'herd', ['herd_task']);
  await saveSchedules(server, count, (index) => ({
    name: `herd-${index}`,
    ...crons[index % crons.length],
    policy,
    startWorkflowRequest: { name: 'herd', input: { customer: index } },
  }));
  // As autovacuum would have done by the time a real herd is due. The peers get the same.
  if (database.store === 'postgres') await queryOnce(database.url, 'ANALYZE workflow_schedule');
}

/** Milliseconds from the slot until a reply shows all `count` tasks. */
async function watchQueue(server, count, slot) {
  for (;;) {
    const { herd_task: waiting = 0 } = await server.get('/api/tasks/queue/sizes?taskType=herd_task');
    const elapsed = Date.now() - slot;
    if (waiting > 0 && elapsed < 0) throw new Error(`${waiting} tasks were there before the slot`);
    if (waiting >= count) return elapsed;
    if (elapsed > LONGEST_HERD_MS) throw new Error(`Only ${waiting} of ${count} tasks came`);
    await sleep(Math.max(10, count / 1000));
  }
}

/** Sends at a steady rate whether or not replies have come, so that a stall counts for every request that it delays. */
async function probeUntil(server, slot, herd) {
  let isOver = false;
  const end = () => {
    isOver = true;
  };
  herd.then(end, end);
  const probes = [];
  await sleepUntil(slot);
  for (; !isOver; await sleep(PROBE_EVERY_MS))
    probes.push(timed(() => server.get(PROBES[probes.length % PROBES.length])));
  const latencies = await Promise.all(probes);
  return { requests: latencies.length, p50Ms: percentile(latencies, 0.5), p99Ms: percentile(latencies, 0.99) };
}

async function herdOn(server, database, { count, probed, policy }, leadMs) {
  const slot = secondAfter(leadMs);
  const createMs = await timed(() => saveHerd(server, database, count, slot, policy));
  if (Date.now() > slot - CALM_MS) throw new LeadTooShort();

  await sleepUntil(slot - 200);
  const herd = watchQueue(server, count, slot);
  const [lastMs, api] = await Promise.all([herd, probed && probeUntil(server, slot, herd)]);
  assertFaultless(await finalAudit(database.url, { workflow: 'herd', schedules: count, from: slot }));
  return { createMs, lastMs, peakMemoryMb: usageOf(server.pid).peakMemoryMb, ...api };
}

const herdCase = (name, store, size, { isLarge, isReleased, probed, policy, ...rest } = {}) => ({
  name,
  ...rest,
  async measure({ quick }) {
    const count = quick ? size / 50 : size;
    const template = isLarge ? await largeInstallation(store, quick) : undefined;
    const build = isReleased ? { main: await releasedMain() } : { settings: ALERT_SETTINGS };
    return withLead({ key: name, count, guessMs: 0.3, marginMs: CALM_MS + 200 }, (leadMs) =>
      withServer({ store, template, ...build }, (server, database) =>
        herdOn(server, database, { count, probed, policy }, leadMs),
      ),
    );
  },
});

const group = 'herd of 10,000';

export const cases = STORES.flatMap((store) => [
  herdCase(`herd/${store}/1000`, store, 1000, { runs: 1 }),
  herdCase(`herd/${store}/10000`, store, 10_000, { group }),
  herdCase(`herd/${store}/10000-large`, store, 10_000, { group, isLarge: true }),
  herdCase(`herd/${store}/10000-policies`, store, 10_000, { group, policy: REAL_POLICY }),
  herdCase(`herd/${store}/10000-released`, store, 10_000, { group, isReleased: true }),
  herdCase(`herd/${store}/100000`, store, 100_000, { runs: 1 }),
  herdCase(`api/${store}`, store, 10_000, { runs: 3, probed: true }),
]);
