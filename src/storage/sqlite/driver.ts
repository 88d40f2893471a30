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

export class SqliteConnection implements DatabaseConnection, Driver {
  private readonly statements = new LRUCache<string, BetterSqlite.Statement>({ max: 500 });
  private readonly waiting: (() => void)[] = [];
  private taken = false;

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
    const statement = this.prepare(sql);
    if (statement.reader) return { rows: statement.all(parameters) as Result[] };
    return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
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
    this.prepare('BEGIN IMMEDIATE').run();
  }

  async commitTransaction(): Promise<void> {
    this.prepare('COMMIT').run();
  }

  async rollbackTransaction(): Promise<void> {
    // After a full disk or an I/O error SQLite has rolled back by itself.
    if (this.file.inTransaction) this.prepare('ROLLBACK').run();
  }

  async destroy(): Promise<void> {
    await this.acquireConnection();
    this.file.close();
    await this.releaseConnection();
  }
}
