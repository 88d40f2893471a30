/** One connection to PostgreSQL, on which no statement waits for ever. Once it is lost, it stays lost. */

import type { CompiledQuery, DatabaseConnection, QueryResult } from 'kysely';
import type pg from 'pg';
import { DatabaseFault } from '../faults.js';
import { FORMAT_VERSION } from '../migrations/formats.js';
import { endsConnection, explainPostgres, unreachable } from './faults.js';

/** Each statement begins with a comment, so that pg_stat_activity shows whose it is and which format it expects. */
export const MARK_PREFIX = '/* downbeat ';
const MARK = `${MARK_PREFIX}format ${FORMAT_VERSION} */ `;

export class NoReply extends DatabaseFault {
  constructor(ms: number) {
    super(`PostgreSQL is unavailable: no reply within ${ms} ms`);
  }
}

export class PostgresConnection<Client extends pg.Client = pg.Client> implements DatabaseConnection {
  lost: DatabaseFault | undefined;

  constructor(
    readonly client: Client,
    private readonly timeout: number | undefined,
  ) {
    client.on('error', (error) => {
      this.lost ??= unreachable(error);
    });
  }

  /** Fails the statement under way, without waiting for the server. */
  drop(reason: DatabaseFault): void {
    this.lost ??= reason;
    this.client.connection.stream.destroy();
  }

  async run<Row extends pg.QueryResultRow>(
    text: string,
    values: readonly unknown[] = [],
  ): Promise<pg.QueryResult<Row>> {
    if (this.lost) throw this.lost;
    let answered = false;
    // When this process was the slow one, the reply is waiting in the socket: read it before giving up.
    const giveUp = (ms: number): void => void setImmediate(() => answered || this.drop(new NoReply(ms)));
    const timer = this.timeout === undefined ? undefined : setTimeout(giveUp, this.timeout, this.timeout);
    try {
      const result = await this.client.query<Row>(MARK + text, [...values]);
      // Several statements give several results.
      return [result].flat().at(-1) ?? result;
    } catch (error) {
      if (endsConnection(error)) this.drop(unreachable(error));
      throw this.lost ?? explainPostgres(error);
    } finally {
      answered = true;
      clearTimeout(timer);
    }
  }

  async executeQuery<Result>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Result>> {
    const { command, rowCount, rows } = await this.run<Result & pg.QueryResultRow>(sql, parameters);
    return { rows, numAffectedRows: command === 'SELECT' || rowCount == null ? undefined : BigInt(rowCount) };
  }

  streamQuery(): never {
    throw new Error('Stores read in pages, not streams');
  }
}
