/** Fresh databases and fresh Downbeat servers, on either store, with default settings and durable commits. */

import { closeSync, copyFileSync, fsyncSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { startDownbeat } from '../../test/support/servers/downbeat.mjs';
import { queryOnce, startPostgres } from '../../test/support/servers/postgres.mjs';
import { scratch } from '../../test/support/servers/program.mjs';
import { LeadTooShort } from './lead.mjs';

export const STORES = ['sqlite', 'postgres'];

let postgres;
let databases = 0;

/** The PostgreSQL server that the benchmarks share. It starts on first use. */
export function sharedPostgres() {
  postgres ??= startPostgres({ durable: true });
  return postgres;
}

/** Call it last, or the process will not end. */
export async function stopSharedPostgres() {
  await (await postgres)?.stop();
  postgres = undefined;
}

function freshSqlite(template) {
  const folder = scratch('sqlite');
  const url = join(folder.path, 'downbeat.db');
  if (template) {
    copyFileSync(template.url, url);
    // Or the first commit would pay for writing the copy.
    const file = openSync(url, 'r+');
    fsyncSync(file);
    closeSync(file);
  }
  return { store: 'sqlite', url, remove: async () => folder.remove() };
}

async function freshPostgres(template) {
  const admin = (await sharedPostgres()).url;
  const name = `bench_${++databases}`;
  await queryOnce(admin, `CREATE DATABASE ${name} ${template ? `TEMPLATE ${template.name} STRATEGY FILE_COPY` : ''}`);
  const url = Object.assign(new URL(admin), { pathname: name }).href;
  return { store: 'postgres', name, url, remove: () => queryOnce(admin, `DROP DATABASE ${name} WITH (FORCE)`) };
}

/** `{store, url, remove}`: an empty database, or a copy of `template`, another such that nobody has open. */
export const freshDatabase = async (store, template) => (store === 'sqlite' ? freshSqlite : freshPostgres)(template);

/** Answers `work(database)` on a fresh database, and removes it. */
export async function withDatabase({ store, template }, work) {
  const database = await freshDatabase(store, template);
  try {
    return await work(database);
  } finally {
    await database.remove();
  }
}

/**
 * Answers `work(server, database)` on a freshly started server, and stops it. It runs on `database` if one is given,
 * else on a fresh one of `store`. The other options, and `server`, are those of `startDownbeat`.
 */
export async function withServer({ store = 'sqlite', template, database, ...options }, work) {
  if (!database) return withDatabase({ store, template }, (fresh) => withServer({ ...options, database: fresh }, work));
  const server = await startDownbeat({ ...options, database: database.url });
  try {
    return await work(server, database);
  } catch (error) {
    if (!(error instanceof LeadTooShort)) console.error(server.output().slice(-2000));
    throw error;
  } finally {
    await server.stop();
  }
}
