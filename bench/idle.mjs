/** A million schedules, none of them due: time to be ready, what waiting costs, and how long a search takes. */

import { setTimeout as sleep } from 'node:timers/promises';
import { timed } from './support/figures.mjs';
import { idleName, idleSchedules } from './support/fixtures.mjs';
import { STORES, withServer } from './support/server.mjs';
import { cpuPercentDuring, usageOf } from './support/usage.mjs';

/** Left out of the CPU figure: the end of starting up, and the garbage collection that follows it. */
const SETTLING_MS = 30_000;

async function searchTimes(server, count) {
  const search = (query, hits) =>
    timed(async () => {
      const { totalHits } = await server.get(`/api/scheduler/schedules/search?size=100&${query}`);
      if (totalHits !== hits) throw new Error(`The search "${query}" found ${totalHits} and not ${hits}`);
    });
  return {
    searchAllMs: await search('', count),
    searchWorkflowMs: await search('workflowName=idle', count),
    searchNameMs: await search(`scheduleName=${idleName(count - 1).slice(5)}`, 1),
  };
}

async function idleOn(database, count, watchedMs) {
  const began = performance.now();
  return withServer({ database }, async (server) => {
    await server.get('/health');
    const readyMs = performance.now() - began;
    await sleep(Math.min(SETTLING_MS, 3 * watchedMs));
    const cpuPercent = await cpuPercentDuring(server.pid, () => sleep(watchedMs));
    const searches = await searchTimes(server, count);
    return { readyMs, cpuPercent, ...searches, peakMemoryMb: usageOf(server.pid).peakMemoryMb };
  });
}

export const cases = STORES.map((store) => ({
  name: `idle/${store}`,
  runs: 3,
  async measure({ quick }) {
    const count = quick ? 10_000 : 1_000_000;
    // No run changes the fixture, so they share it.
    return idleOn(await idleSchedules(store, count), count, quick ? 1000 : 10_000);
  },
}));
