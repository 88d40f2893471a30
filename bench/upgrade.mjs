/** docs/how-to/upgrade.md and the move to PostgreSQL, followed with a real build of version 0.1.0. */

import { loadavg } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runDownbeat, startDownbeat } from '../test/support/servers/downbeat.mjs';
import { postgresProgram } from '../test/support/servers/postgres.mjs';
import { Program, scratch } from '../test/support/servers/program.mjs';
import { assertFaultless, auditSlots, finalAudit } from '../test/support/servers/runs.mjs';
import { countRows } from '../test/support/servers/sql.mjs';
import { secondAfter, sleepUntil, startTicking } from '../test/support/servers/workload.mjs';
import { timed } from './support/figures.mjs';
import { releasedInstallation } from './support/fixtures.mjs';
import { releasedMain } from './support/release.mjs';
import { STORES, withDatabase } from './support/server.mjs';

const SCHEDULES = 20;
const RUNNING_MS = 3000;

const sizes = (quick) =>
  quick ? { schedules: 2000, workflows: 10_000 } : { schedules: 100_000, workflows: 1_000_000 };

async function figuresOf(url, size, tookMs) {
  const found = (await countRows(url, 'workflow_schedule')) + (await countRows(url, 'workflow'));
  return { ...size, tookMs, rowsLost: size.schedules + size.workflows - found, loadAverage: loadavg()[0] };
}

async function migrateLarge(store, size) {
  const template = await releasedInstallation(store, size, await releasedMain());
  return withDatabase({ store, template }, async ({ url }) => {
    let server;
    const readyMs = await timed(async () => {
      server = await startDownbeat({ database: url, readyWithin: 3_600_000 });
    });
    await server.stop();
    return figuresOf(url, size, readyMs);
  });
}

async function copyLarge(size) {
  const template = await releasedInstallation('sqlite', size, await releasedMain());
  return withDatabase({ store: 'sqlite', template }, (source) =>
    withDatabase({ store: 'postgres' }, async (target) => {
      await (await startDownbeat({ database: source.url, readyWithin: 3_600_000 })).stop();
      const copyMs = await timed(() => runDownbeat(['db', 'copy', source.url, target.url]).succeeded());
      return figuresOf(target.url, size, copyMs);
    }),
  );
}

/** Answers `work(nodes)`, and then stops them. */
async function withNodes(count, options, work) {
  const nodes = [];
  try {
    while (nodes.length < count) nodes.push(await startDownbeat(options));
    return await work(nodes);
  } finally {
    await Promise.all(nodes.map((node) => node.stop()));
  }
}

async function runAndAudit(url, owed) {
  const to = secondAfter(RUNNING_MS);
  await sleepUntil(to);
  const audit = await finalAudit(url, { ...owed, to });
  assertFaultless(audit);
  return audit;
}

/** Runs the old version, upgrades, and answers what was owed, the audit, and the backup. */
async function upgrade({ store, url }, folder) {
  const count = store === 'postgres' ? 2 : 1;
  const owed = await withNodes(count, { database: url, main: await releasedMain() }, async ([node]) => {
    const ticking = await startTicking(node, SCHEDULES);
    await sleep(RUNNING_MS);
    const early = runDownbeat(['serve', '--port', '0', '--database', url]);
    await early.ready(() => /Downbeat is ready/.test(early.output())).catch(() => {});
    if ((await early.stop()).code !== 1) throw new Error('The new version started beside a running old one');
    return ticking;
  });
  const backup = store === 'postgres' ? join(folder, 'before.dump') : `${url}.format-1.backup`;
  if (store === 'postgres') await new Program(postgresProgram('pg_dump'), ['-Fc', '-f', backup, url]).succeeded();
  const stoppedAt = secondAfter(0);
  return { owed, backup, stoppedAt, audit: await withNodes(count, { database: url }, () => runAndAudit(url, owed)) };
}

/** The old version must fire again on the backup, and must not repeat the slots that the new one ran. */
async function goBack(url, { owed, backup, stoppedAt }) {
  const isPostgres = url.startsWith('postgres');
  if (isPostgres) await new Program(postgresProgram('pg_restore'), ['--no-owner', '-d', url, backup]).succeeded();
  await runDownbeat(['db', 'restore', ...(isPostgres ? [] : [backup]), '--database', url]).succeeded();
  const since = { ...owed, from: stoppedAt, to: secondAfter(0) - 1000 };
  await withNodes(1, { database: url, main: await releasedMain() }, async ([node]) => {
    const names = Array.from({ length: SCHEDULES }, (_, index) => `tick-${index}`);
    for (const action of ['pause', 'resume']) await node.put(`/api/scheduler/bulk/${action}`, names);
    await node.get('/api/scheduler/admin/resume');
    await runAndAudit(url, { ...owed, from: secondAfter(0) });
  });
  const { slots, lost } = await auditSlots(url, since);
  if (lost !== slots) throw new Error(`${slots - lost} slots ran again after going back`);
  return slots;
}

const thereAndBack = (store) =>
  withDatabase({ store }, async (database) => {
    const folder = scratch('backup');
    const upgraded = await upgrade(database, folder.path);
    const slotsNotRepeated =
      store === 'sqlite'
        ? await goBack(database.url, upgraded)
        : await withDatabase({ store }, ({ url }) => goBack(url, upgraded));
    folder.remove();
    return { ...upgraded.audit, slotsNotRepeated };
  });

export const cases = [
  ...STORES.map((store) => [`running-${store}`, () => thereAndBack(store)]),
  ...STORES.map((store) => [`large-${store}`, ({ quick }) => migrateLarge(store, sizes(quick))]),
  ['copy', ({ quick }) => copyLarge(sizes(quick))],
].map(([name, measure]) => ({ name: `upgrade/${name}`, runs: 1, measure }));
