/** Kysely on the one SQLite connection that writes. A transaction takes the write lock when it begins. */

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
import { DatabaseFault } from '../faults.js';
import type { SqliteFile } from './binding.js';
import { explainSqlite } from './faults.js';
import { closeFile } from './file.js';

/** Half a second keeps the checkpoint away from the slots of every-second schedules. */
const CHECKPOINT_AFTER = 500;

export class SqliteConnection implements DatabaseConnection, Driver {
  private readonly waiting: (() => void)[] = [];
  private taken = false;
  private transacting = false;
  private readonly quiet = setTimeout(() => this.checkpoint(), CHECKPOINT_AFTER).unref();
  lastFault: { error: DatabaseFault; at: number } | undefined;

  constructor(readonly file: SqliteFile) {}

  dialect(): Dialect {
    return {
      createDriver: () => this,
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (query) => new SqliteIntrospector(query),
    };
  }

  async executeQuery<Result>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Result>> {
    const { rows, changes } = this.attempt(() => this.file.run(sql, parameters));
    return { rows: rows as Result[], numAffectedRows: changes === undefined ? undefined : BigInt(changes) };
  }

  /** Every use of the file goes through this, so that its faults are explained and remembered. */
  attempt<Result>(use: () => Result): Result {
    if (!this.file.isOpen) throw new DatabaseFault('The database is closed');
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
    this.attempt(() => this.file.run('BEGIN IMMEDIATE'));
    this.transacting = true;
  }

  async commitTransaction(): Promise<void> {
    this.attempt(() => this.file.run('COMMIT'));
    this.transacting = false;
    this.quiet.refresh();
  }

  async rollbackTransaction(): Promise<void> {
    this.transacting = false;
    // After a full disk or an I/O error SQLite has rolled back by itself.
    if (this.file.inTransaction) this.file.run('ROLLBACK');
  }

  async destroy(): Promise<void> {
    await this.acquireConnection();
    clearTimeout(this.quiet);
    closeFile(this.file);
    await this.releaseConnection();
  }

  /** Copies the log into the file while nothing is being written, so that a herd finds it empty. */
  private checkpoint(): void {
    try {
      if (!this.taken) this.attempt(() => this.file.run('PRAGMA wal_checkpoint(PASSIVE)'));
    } catch {
      // The log keeps the commits, and `attempt` has noted a fault for the health check.
    }
  }
}
