/**
 * What the stores need of a database. They are written once against this; sqlite/ and postgres/ hold what differs.
 * Times and counts are BIGINT and come back as numbers, booleans are 0 and 1, and JSON is TEXT.
 */

import type { Expression, Insertable, Kysely, Selectable, SelectQueryBuilder, SqlBool } from 'kysely';
import type { Clock } from '../common/clock.js';
import type { HealthCheck } from '../common/health.js';
import type { Tables } from './tables/index.js';

export type Table = keyof Tables;
export type Row<Name extends Table> = Selectable<Tables[Name]>;
export type Column<Name extends Table> = keyof Row<Name> & string;

/** The pool, or one transaction. */
export interface Sql {
  readonly dialect: 'sqlite' | 'postgres';
  readonly query: Kysely<Tables>;
  /** The columns are those of the first row. Returns how many rows were written. */
  insertMany<Name extends Table>(
    table: Name,
    rows: readonly Insertable<Tables[Name]>[],
    onConflict?: OnConflict<Name>,
  ): Promise<number>;
  /** Updates by `keys`, which must be unique among `rows`. The first row names the columns. Returns how many rows changed. */
  updateMany<Name extends Table>(
    table: Name,
    keys: readonly Column<Name>[],
    rows: readonly Partial<Row<Name>>[],
  ): Promise<number>;
  /** `column IN (…)` as one parameter, so that any number of values makes the same statement. */
  oneOf(column: string, values: readonly string[] | readonly number[]): Expression<SqlBool>;
  /** Locks the selected rows until the transaction ends. On SQLite a transaction holds the whole database already. */
  locking<From extends keyof DB, DB, Output>(
    select: SelectQueryBuilder<DB, From, Output>,
    whenLocked: 'wait' | 'skip',
  ): SelectQueryBuilder<DB, From, Output>;
  /** Takes a named lock until the transaction ends, for when there is no row to lock. Many can hold it `shared`. */
  serializeOn(name: string, mode?: 'shared'): Promise<void>;
  /** Tells listeners on every node, after the commit. It may be lost, so it only ever speeds things up. */
  notify(topic: string, payload?: string): Promise<void>;
}

/** `ignore` keeps the stored row; `updateOn` names the unique columns, and the others are overwritten. */
export type OnConflict<Name extends Table> = 'ignore' | { updateOn: readonly Column<Name>[] };

export interface Database extends Sql, HealthCheck {
  /** On PostgreSQL, the server's clock. */
  readonly clock: Clock;
  /**
   * Commits durably. `work` must use `tx` alone (SQLite has one connection, so the pool would wait for ever), must not
   * wait for anything slow, and is run again after a deadlock.
   */
  transaction<Result>(work: (tx: Sql) => Promise<Result>): Promise<Result>;
  /**
   * For lists, searches and any other read that a request asks for, so that they cannot delay a slot. It sees every
   * commit, cannot write, and has no transactions. Once `signal` aborts, its statements throw `Cancelled`.
   */
  reader(signal?: AbortSignal): Sql;
  /** Returns a function that stops listening. */
  listen(topic: string, listener: (payload: string) => void): () => void;
  /** Whether the other nodes' notices arrive at present. Behind a pooler they do not. */
  hearsAllNodes(): boolean;
  /** Gives a few free pages back to the file system, and says whether more are left. PostgreSQL vacuums itself. */
  reclaimSpace(): Promise<boolean>;
  close(): Promise<void>;
}

export interface DatabaseOptions {
  url: string;
  poolSize: number;
  connectTimeout: number;
  queryTimeout: number;
  caFile: string | undefined;
  directUrl: string | undefined;
}
