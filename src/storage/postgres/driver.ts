/** Kysely on a pool of connections. It keeps no session state, so PgBouncer's transaction mode suits it. */

import { type Dialect, type Driver, PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler } from 'kysely';
import pg from 'pg';
import { MINUTE } from '../../common/clock.js';
import type { DatabaseOptions } from '../database.js';
import { DatabaseFault } from '../faults.js';
import type { Read } from '../reader.js';
import { cancelStatement } from './cancel.js';
import { PostgresConnection } from './connection.js';
import { unreachable } from './faults.js';
import { FROZEN_AFTER } from './frozen-nodes.js';
import { READ_FORMAT, refuseNewerFormat } from './newer-format.js';

type Pooled = PostgresConnection<pg.PoolClient>;

export class PostgresDriver implements Driver {
  /** While this is set, every statement fails with it. */
  refusal: DatabaseFault | undefined;
  private readonly pool: pg.Pool;
  private readonly connections = new Map<pg.PoolClient, Pooled>();
  private readonly begin: string;
  private readonly timeout: number | undefined;
  private ended: Promise<void> | undefined;

  constructor(
    config: pg.ClientConfig,
    options: Pick<DatabaseOptions, 'poolSize' | 'queryTimeout'>,
    purpose: 'service' | 'migration' = 'service',
  ) {
    this.timeout = purpose === 'service' ? options.queryTimeout : undefined;
    this.begin = `BEGIN ISOLATION LEVEL READ COMMITTED;
      SET LOCAL idle_in_transaction_session_timeout = ${purpose === 'service' ? FROZEN_AFTER : 0};
      SET LOCAL statement_timeout = ${this.timeout ?? 0};
      ${purpose === 'service' ? READ_FORMAT : 'SET LOCAL lock_timeout = 0'}`;
    this.pool = new pg.Pool({
      max: options.poolSize,
      idleTimeoutMillis: 5 * MINUTE,
      // The pool's timeout includes the wait for a free connection; each client has its own for connecting.
      connectionTimeoutMillis: options.queryTimeout,
      Client: class extends pg.Client {
        constructor() {
          super(config);
        }
      },
    });
    // The pool drops an idle connection that fails, and the heartbeat reports an outage.
    this.pool.on('error', () => {});
    this.pool.on('remove', (client) => this.connections.delete(client));
  }

  dialect(): Dialect {
    return {
      createDriver: () => this,
      createAdapter: () => new PostgresAdapter(),
      createQueryCompiler: () => new PostgresQueryCompiler(),
      createIntrospector: (query) => new PostgresIntrospector(query),
    };
  }

  /** Runs one statement, and cancels it when `signal` aborts. */
  readonly read: Read = async (query, signal) => {
    const connection = await this.acquireConnection();
    const cancel = (): void => {
      // A cancellation that arrives late would hit the connection's next statement, so it is not used again.
      connection.lost ??= new DatabaseFault('The statement was cancelled');
      cancelStatement(connection.client);
    };
    signal?.addEventListener('abort', cancel);
    try {
      return await connection.executeQuery(query);
    } finally {
      signal?.removeEventListener('abort', cancel);
      await this.releaseConnection(connection);
    }
  };

  dropAll(reason: DatabaseFault): void {
    for (const connection of this.connections.values()) connection.drop(reason);
  }

  async init(): Promise<void> {}

  async acquireConnection(): Promise<Pooled> {
    if (this.refusal) throw this.refusal;
    const client = await this.pool.connect().catch((error: unknown) => Promise.reject(unreachable(error)));
    const connection = this.connections.get(client) ?? new PostgresConnection(client, this.timeout);
    this.connections.set(client, connection);
    return connection;
  }

  async releaseConnection(connection: Pooled): Promise<void> {
    connection.client.release(connection.lost);
  }

  async beginTransaction(connection: PostgresConnection): Promise<void> {
    try {
      refuseNewerFormat(await connection.run(this.begin));
    } catch (error) {
      // BEGIN may have taken effect, and nothing would roll it back.
      connection.drop(unreachable(error));
      throw error;
    }
  }

  async commitTransaction(connection: Pooled): Promise<void> {
    const { command } = await connection.run('COMMIT');
    if (command !== 'COMMIT') throw new Error('The transaction was rolled back, because a statement in it had failed');
  }

  /** Never throws, so that the caller sees the fault that ended the transaction. */
  async rollbackTransaction(connection: PostgresConnection): Promise<void> {
    await connection.run('ROLLBACK').catch((error: unknown) => connection.drop(unreachable(error)));
  }

  destroy(): Promise<void> {
    this.ended ??= this.pool.end();
    return this.ended;
  }
}
