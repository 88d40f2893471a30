/** Kysely on one better-sqlite3 connection, with prepared statements kept and write locks taken up front. */

import type BetterSqlite from 'better-sqlite3';
import {
  type CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely';
import { LRUCache } from 'lru-cache';
import { DatabaseFault } from '../faults.js';
import { explainSqlite } from './faults.js';

export class SqliteConnection implements DatabaseConnection, Driver {
  private readonly statements = new LRUCache<string, BetterSqlite.Statement>({ max: 500 });
  private readonly waiting: (() => void)[] = [];
  private taken = false;
  private transacting = false;
  lastFault: { error: DatabaseFault; at: number } | undefined;

  constructor(readonly file: BetterSqlite.Database) {}

  dialect(): Dialect {
    return {
      createDriver: () => this,
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (query) => new SqliteIntrospector(query),
    };
  }

  prepare(text: string): BetterSqlite.Statement {
    let statement = this.statements.get(text);
    if (!statement) {
      statement = this.file.prepare(text);
      this.statements.set(text, statement);
    }
    return statement;
  }

  async executeQuery<Result>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Result>> {
    return this.attempt(() => {
      const statement = this.prepare(sql);
      if (statement.reader) return { rows: statement.all(parameters) as Result[] };
      return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
    });
  }

  /** Every use of the file goes through this, so that its faults are explained and remembered. */
  attempt<Result>(use: () => Result): Result {
    if (!this.file.open) throw new DatabaseFault('The database is closed');
    // SQLite may have rolled back by itself, and would commit what follows statement by statement.
    if (this.transacting && !this.file.inTransaction) throw new DatabaseFault('The transaction was rolled back');
    try {
      return use();
    } catch (cause) {
      const error = explainSqlite(cause);
      if (error instanceof DatabaseFault) this.lastFault = { error, at: performance.now() };
      throw error;
    }
  }

  streamQuery(): never {
    throw new Error('Stores read in pages, not streams');
  }

  async init(): Promise<void> {}

  async acquireConnection(): Promise<DatabaseConnection> {
    if (this.taken) await new Promise<void>((resolve) => this.waiting.push(resolve));
    this.taken = true;
    return this;
  }

  async releaseConnection(): Promise<void> {
    const next = this.waiting.shift();
    if (next) next();
    else this.taken = false;
  }

  async beginTransaction(): Promise<void> {
    this.attempt(() => this.prepare('BEGIN IMMEDIATE').run());
    this.transacting = true;
  }

  async commitTransaction(): Promise<void> {
    this.attempt(() => this.prepare('COMMIT').run());
    this.transacting = false;
  }

  async rollbackTransaction(): Promise<void> {
    this.transacting = false;
    // After a full disk or an I/O error SQLite has rolled back by itself.
    if (this.file.inTransaction) this.prepare('ROLLBACK').run();
  }

  async destroy(): Promise<void> {
    await this.acquireConnection();
    this.file.close();
    await this.releaseConnection();
  }
}
