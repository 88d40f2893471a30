/**
 * Three nodes fire every-second schedules on one PostgreSQL while faults strike in a seeded order. Two nodes reach it
 * through proxies, and the third through a proxy and PgBouncer. The tests run one round, and bench/chaos.mjs many.
 */

import { setTimeout as sleep } from 'node:timers/promises';
import { startDownbeat } from '../support/servers/downbeat.mjs';
import { startPgBouncer } from '../support/servers/pgbouncer.mjs';
import { queryOnce, startPostgres } from '../support/servers/postgres.mjs';
import { until } from '../support/servers/program.mjs';
import { startProxy } from '../support/servers/proxy.mjs';
import { finalAudit } from '../support/servers/runs.mjs';
import { countRows, withSql } from '../support/servers/sql.mjs';
import { secondAfter, sleepUntil, startTicking } from '../support/servers/workload.mjs';
import { startFeatures } from './chaos-features.mjs';
import { seeded } from './seeded.mjs';

const SCHEDULES = 200;
/** Longer than a lease. */
const SILENCE_MS = 7000;
/** The nodes are at work for about this long after each second begins. */
const BUSY_MS = 80;

/** Each node has a role of its own, by which PostgreSQL tells whose session is whose. */
async function startNodes(postgres, settings, own) {
  const nodes = [];
  for (const role of ['first', 'second', 'pooled']) {
    await queryOnce(postgres.url, `CREATE ROLE ${role} LOGIN SUPERUSER`);
    const direct = Object.assign(new URL(postgres.url), { username: role }).href;
    const proxy = own(await startProxy(role === 'pooled' ? own(await startPgBouncer(direct)).url : direct));
    const node = { role, proxy, stop: () => node.process?.kill() };
    node.start = async () => {
      node.process = await startDownbeat({ database: proxy.url, settings });
    };
    nodes.push(own(node));
  }
  await Promise.all(nodes.map((node) => node.start()));
  return nodes;
}

const whileBusy = ({ random }) => sleepUntil(secondAfter(0) + random.below(BUSY_MS));

/** Waits until every schedule has a run for each of the seconds around `time`. */
function untilFiredAround({ postgres }, time) {
  const [from, to] = [time - 1000, time + 2000];
  const slot = "CAST(input::json ->> 'scheduledTime' AS BIGINT)";
  const runs = `workflow WHERE name = 'tick' AND end_time >= ${from} AND ${slot} BETWEEN ${from} AND ${to}`;
  const hasFired = async () => (await countRows(postgres.url, runs)) >= 4 * SCHEDULES;
  return until('the other nodes to do the work of the silent one', hasFired, { everyMs: 250 });
}

/** Locks `table`, waits until a node is stuck inserting into it, and freezes that node there. */
function freezeAt({ postgres, nodes }, table, condition) {
  const stuck = `SELECT usename FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE NOT granted AND relation = '${table}'::regclass AND query ~* 'insert into "?${table}\\M' AND ${condition}`;
  return withSql(postgres.url, async (sql) => {
    await sql.rows(`BEGIN; LOCK TABLE ${table} IN SHARE MODE`);
    const { usename } = await until(`a write to ${table}`, async () => (await queryOnce(postgres.url, stuck))[0]);
    const node = nodes.find(({ role }) => role === usename);
    node.process.freeze();
    return node;
  });
}

/** The node stays silent past its lease, and until the others have fired everything without it. */
async function outlast(cluster) {
  await Promise.all([sleep(SILENCE_MS), untilFiredAround(cluster, secondAfter(-1000))]);
}

const FAULTS = {
  async kill(cluster) {
    const node = cluster.random.pick(cluster.nodes);
    await whileBusy(cluster);
    await node.process.kill();
    await node.start();
  },

  /** Its transaction has an id, so it has locked the rows of schedules, and it does not end by itself. */
  async freezeInClaim(cluster) {
    const node = await freezeAt(cluster, 'workflow_schedule_execution', 'backend_xid IS NOT NULL');
    await outlast(cluster);
    node.process.thaw();
  },

  async freezeWithLease(cluster) {
    const node = await freezeAt(cluster, 'workflow', 'true');
    await outlast(cluster);
    node.process.thaw();
  },

  async cut(cluster) {
    await whileBusy(cluster);
    for (const { proxy } of cluster.nodes) proxy.cut();
  },

  /** Statements and commits arrive, and the nodes never learn of it. */
  async loseReplies(cluster) {
    await whileBusy(cluster);
    for (const { proxy } of cluster.nodes) proxy.dropReplies();
    await sleep(200);
    for (const { proxy } of cluster.nodes) {
      proxy.cut();
      proxy.restore();
    }
  },

  /** What the node sent meanwhile arrives late, when the others have taken over. */
  async blackHole(cluster) {
    const { proxy } = cluster.random.pick(cluster.nodes);
    await whileBusy(cluster);
    proxy.blackHole();
    await outlast(cluster);
    proxy.restore();
  },

  async crashPostgres(cluster) {
    await whileBusy(cluster);
    await cluster.postgres.restart();
  },
};

const ROUND = [...Object.keys(FAULTS), 'kill', 'kill', 'cut', 'loseReplies'];

async function strike(cluster, fault) {
  await FAULTS[fault](cluster);
  const dead = cluster.nodes.find((node) => !node.process.running);
  if (dead) throw new Error(`A node died by itself:\n${dead.process.output().slice(-3000)}`);
}

const isHealthy = async (node) => (await node.process.call('GET', '/health')).status === 200;

/** Answers the audit of every slot, with how often each fault struck. */
export async function runChaos({ seed, rounds, durable = false, onFault = () => {} }) {
  const owned = [];
  const own = (server) => owned[owned.push(server) - 1];
  try {
    const postgres = own(await startPostgres({ durable }));
    const features = own(await startFeatures());
    const cluster = { postgres, nodes: await startNodes(postgres, features.settings, own), random: seeded(seed) };
    await features.begin(cluster.nodes[0].process);
    const owed = await startTicking(cluster.nodes[0].process, SCHEDULES);
    await sleepUntil(owed.from + 2000);

    const faults = {};
    for (const fault of Array.from({ length: rounds }, () => cluster.random.shuffle(ROUND)).flat()) {
      onFault(fault);
      await strike(cluster, fault).catch((cause) => {
        throw new Error(`Seed ${seed}, during ${fault}: ${cause.message}`, { cause });
      });
      faults[fault] = (faults[fault] ?? 0) + 1;
    }

    for (const node of cluster.nodes) await until(`the ${node.role} node to be healthy`, () => isHealthy(node));
    const slots = await finalAudit(postgres.url, { ...owed, to: secondAfter(1000) });
    return { ...slots, ...(await features.audit(cluster.nodes[0].process, postgres.url)), faults };
  } finally {
    for (const server of owned.toReversed()) await server.stop();
  }
}
