/** Fills an empty server with schedules such as a company has, and gives them some history by backfilling. */

import { setTimeout as sleep } from 'node:timers/promises';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;

// biome-ignore format: a row for each schedule
const SCHEDULES = [
  // name, workflow, cron, zone, tags, how far back it has history, other fields
  ['cache-warmer', 'warm_cache', '0 */5 * * * *', 'UTC', ['team:platform'], HOUR],
  ['certificate-renewal', 'renew_certificates', '0 15 4 * * SUN', 'UTC', ['team:platform'], 45 * DAY],
  ['exchange-rates', 'fetch_rates', '0 5 * * * *', 'Europe/London', ['team:payments'], 12 * HOUR],
  ['month-end-close', 'close_books', '0 0 18 L * *', 'America/New_York', ['team:finance', 'critical'], 130 * DAY],
  ['nightly-billing', 'bill_customers', '0 0 2 * * *', 'Europe/Berlin', ['team:payments', 'critical'], 12 * DAY],
  ['search-reindex', 'rebuild_index', '0 30 3 * * *', 'UTC', ['team:search'], 8 * DAY, { paused: true, pausedReason: 'Cluster upgrade' }],
  ['standup-digest', 'send_digest', '0 45 8 * * MON-FRI', 'Asia/Tokyo', [], 16 * DAY],
  ['warehouse-export', 'export_orders', '0 0 */6 * * *', 'UTC', ['team:data'], 3 * DAY],
];

/** These workflows fail in every nth hour. */
const FLAKY = { fetch_rates: 4, export_orders: 9 };

function definitionOf(name) {
  const failure = FLAKY[name]
    ? `if (Math.floor($.slot / ${HOUR}) % ${FLAKY[name]} === 0) throw new Error('The upstream service answered 503');`
    : '';
  const inputParameters = {
    evaluatorType: 'javascript',
    expression: `${failure} true`,
    slot: '${workflow.input.scheduledTime}',
  };
  return {
    name,
    version: 1,
    schemaVersion: 2,
    ownerEmail: 'ops@example.com',
    tasks: [{ name: 'work', taskReferenceName: 'work', type: 'INLINE', inputParameters }],
  };
}

async function isSettled(server, path) {
  const [backfills, records] = [await server.get(`${path}/backfill`), await server.get(`${path}/executions`)];
  return (
    backfills[0].state === 'COMPLETED' &&
    records.every(({ workflowStatus = 'RUNNING' }) => workflowStatus !== 'RUNNING')
  );
}

export async function addSampleData(server) {
  await server.put(
    '/api/metadata/workflow',
    SCHEDULES.map(([, workflow]) => definitionOf(workflow)),
  );
  for (const [name, workflow, cronExpression, zoneId, tags, history, fields] of SCHEDULES) {
    const path = `/api/scheduler/schedules/${name}`;
    await server.post('/api/scheduler/schedules', {
      name,
      cronExpression,
      zoneId,
      startWorkflowRequest: { name: workflow },
      ...fields,
    });
    await server.put(
      `${path}/tags`,
      tags.map((tag) => tag.split(':')).map(([key, value]) => ({ key, value })),
    );
    await server.post(`${path}/backfill`, { from: Date.now() - history, to: Date.now() - 1000 });
    for (let tries = 0; !(await isSettled(server, path)); tries++) {
      if (tries > 600) throw new Error(`The backfill of ${name} does not end`);
      await sleep(100);
    }
  }
}
