/** Workers complete three-task workflows, timed from the first start until the last task's result is accepted. */

import { jsonClient } from '../test/support/servers/client.mjs';
import { startConductor } from '../test/support/servers/conductor.mjs';
import { until } from '../test/support/servers/program.mjs';
import { eachOf } from './support/each.mjs';
import { freshDatabase, STORES, withServer } from './support/server.mjs';
import { defineThreeTasks, leanClient, work } from './support/workers.mjs';

const STARTERS = 16;
const LONGEST_RUN_MS = 300_000;

async function rateOf(origin, workflows) {
  const client = leanClient(origin);
  const start = () => client.send('POST', '/api/workflow', { name: 'three', version: 1, input: {} });
  const isCompleted = async (id) =>
    JSON.parse(await client.send('GET', `/api/workflow/${id}?includeTasks=false`)).status === 'COMPLETED';

  const began = performance.now();
  const endedAt = new Map();
  const isWanted = () => endedAt.size < workflows && performance.now() - began < LONGEST_RUN_MS;
  const [ids] = await Promise.all([
    eachOf(workflows, STARTERS, start),
    work(client, isWanted, (id) => endedAt.set(id, performance.now())),
  ]);
  if (endedAt.size < workflows) throw new Error(`Only ${endedAt.size} of ${workflows} workflows ended`);

  await eachOf(workflows, STARTERS, (n) => until(`workflow ${ids[n]} to be COMPLETED`, () => isCompleted(ids[n])));
  await client.close();
  return { workflows, perSecond: (1000 * workflows) / (Math.max(...endedAt.values()) - began) };
}

const sizeOf = (quick) => (quick ? 20 : 500);

/** An unmeasured batch lets the server's compiler warm up. */
async function prepare(origin, quick) {
  await defineThreeTasks(jsonClient(origin));
  await rateOf(origin, sizeOf(quick));
}

const downbeat = (store) => ({
  name: `workers/${store}`,
  measure: ({ quick }) =>
    withServer({ store }, async ({ url }) => {
      await prepare(url, quick);
      return rateOf(url, sizeOf(quick));
    }),
});

/** Its runs share one server, on the JVM's defaults, which gets faster as it goes on. */
function conductor() {
  let [database, server] = [];
  return {
    name: 'workers/conductor',
    async measure({ quick }) {
      if (!server) {
        database = await freshDatabase('postgres');
        server = await startConductor({ postgresUrl: database.url, jvm: [] });
        await prepare(server.origin, quick);
      }
      return rateOf(server.origin, sizeOf(quick));
    },
    async end() {
      await server?.stop();
      await database?.remove();
    },
  };
}

export const cases = [...STORES.map(downbeat), conductor()];
