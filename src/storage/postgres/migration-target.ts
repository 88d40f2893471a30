/**
 * Migrates PostgreSQL on connections of its own, which have no timeouts. The lock that keeps other nodes out belongs
 * to an open transaction and not to a session, so it also works through PgBouncer's transaction mode.
 */

import { setTimeout as sleep } from 'node:timers/promises';
import { Kysely } from 'kysely';
import type { Log } from '../../common/log.js';
import type { DatabaseOptions } from '../database.js';
import type { MigrationTarget } from '../migrations/migrate.js';
import { createIndex } from '../migrations/steps.js';
import type { Tables } from '../tables/index.js';
import type { PostgresConnection } from './connection.js';
import { PostgresDriver } from './driver.js';
import { refuseFormat1Nodes } from './format-1-nodes.js';
import type { Reached } from './session.js';
import { postgresSql } from './sql.js';

const RETRY_EVERY = 200;
const TRY_LOCK = `SELECT 1 WHERE pg_try_advisory_xact_lock(hashtextextended('downbeat migration ' || current_schema(), 0))`;

async function buildIndex(connection: PostgresConnection, name: string, statement: string): Promise<void> {
  for (;;) {
    const { rows } = await connection.run<{ valid: boolean; building: boolean }>(
      `SELECT indisvalid AS valid, indexrelid IN (SELECT index_relid FROM pg_stat_progress_create_index) AS building
      FROM pg_index WHERE indexrelid = to_regclass(quote_ident(current_schema()) || '.' || $1)`,
      [name],
    );
    const [index] = rows;
    if (!index) return void (await connection.run(statement));
    if (index.valid) return;
    // A build outlives the node that began it. One that was cancelled leaves an invalid index behind.
    if (index.building) await sleep(RETRY_EVERY);
    else await connection.run(`DROP INDEX CONCURRENTLY ${name}`);
  }
}

export function postgresMigrationTarget(
  server: Reached,
  options: DatabaseOptions,
  log: Log,
): MigrationTarget & { close(): Promise<void> } {
  const driver = new PostgresDriver(server.config, { poolSize: 2, queryTimeout: options.queryTimeout }, 'migration');
  const query = new Kysely<Tables>({ dialect: driver.dialect() });
  const withConnection = async (work: (connection: PostgresConnection) => Promise<void>): Promise<void> => {
    const connection = await driver.acquireConnection();
    await work(connection).finally(() => driver.releaseConnection(connection));
  };
  /** An open transaction keeps one server connection to itself, even behind a pooler. */
  const inTransaction = (work: (connection: PostgresConnection) => Promise<void>): Promise<void> =>
    withConnection(async (connection) => {
      await driver.beginTransaction(connection);
      await work(connection).finally(() => driver.rollbackTransaction(connection));
    });

  return {
    // Steps change tables, so column types are not cached between transactions.
    transaction: (work) =>
      query.transaction().execute((tx) => work(postgresSql(tx, { columnTypes: new Map(), notify: async () => {} }))),
    exclusively: (work) =>
      inTransaction(async (connection) => {
        // A statement that waited for the lock would hold a snapshot, and a concurrent index build waits for those.
        for (let tries = 0; (await connection.run(TRY_LOCK)).rows.length === 0; tries++) {
          if (tries % 50 === 0) log.info({}, 'Waiting for another node to finish migrating the database');
          await sleep(RETRY_EVERY);
        }
        await work();
      }),
    async prepare(from) {
      const isPooled = server.isPooled || options.directUrl !== undefined;
      if (from === 1) await inTransaction((connection) => refuseFormat1Nodes(connection, isPooled));
    },
    buildIndex: (step) =>
      withConnection(async (connection) => {
        // Behind a pooler, a session's settings would pass to other clients.
        if (!server.isPooled) await connection.run('SET statement_timeout = 0; SET lock_timeout = 0');
        await buildIndex(connection, step.name, createIndex(step, 'CONCURRENTLY'));
      }),
    close: () => driver.destroy(),
  };
}
