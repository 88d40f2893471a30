/** A pool of connections to PostgreSQL. It keeps no session state, so PgBouncer's transaction mode suits it. */

import { EventEmitter } from 'node:events';
import { Kysely, PostgresDialect, sql } from 'kysely';
import pg from 'pg';
import { type Clock, systemClock } from '../../clock.js';
import { codeOf, messageOf } from '../../errors.js';
import type { Log } from '../../log.js';
import type { Database, DatabaseOptions } from '../database.js';
import type { Tables } from '../tables/index.js';
import { postgresSql } from './sql.js';

const DEADLOCK = '40P01';
const ATTEMPTS = 5;

export async function openPostgres(options: DatabaseOptions, log: Log, clock: Clock = systemClock): Promise<Database> {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  types.setTypeParser(pg.types.builtins.NUMERIC, Number);
  const pool = new pg.Pool({ connectionString: options.url, max: options.poolSize, types });
  pool.on('error', (error) => log.debug({ reason: messageOf(error) }, 'An idle connection was lost'));
  pool.on('connect', (client) => client.on('error', () => {}));
  const query = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
  const topics = new EventEmitter().setMaxListeners(0);
  const arrayTypes = new Map();

  return {
    ...postgresSql(query, { arrayTypes, notify: async (topic, payload = '') => void topics.emit(topic, payload) }),
    name: 'database',
    clock,
    async transaction(work) {
      for (let attempt = 1; ; attempt++) {
        const notices: [string, string][] = [];
        const notify = async (topic: string, payload = ''): Promise<void> => void notices.push([topic, payload]);
        try {
          const result = await query.transaction().execute((tx) => work(postgresSql(tx, { arrayTypes, notify })));
          for (const [topic, payload] of notices) topics.emit(topic, payload);
          return result;
        } catch (error) {
          if (codeOf(error) !== DEADLOCK || attempt === ATTEMPTS) throw error;
        }
      }
    },
    listen(topic, listener) {
      topics.on(topic, listener);
      return () => topics.off(topic, listener);
    },
    reclaimSpace: async () => false,
    health: () =>
      sql`SELECT 1`.execute(query).then(
        () => ({ healthy: true }),
        (error: unknown) => ({ healthy: false, message: messageOf(error) }),
      ),
    close: () => query.destroy(),
  };
}
