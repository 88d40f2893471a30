/**
 * The one place that calls the SQLite binding, which ships prebuilt and needs no install script.
 * It is JavaScript so that reader threads can load it from src/ as well as from dist/.
 */

import { DatabaseSync } from '@photostructure/sqlite';
import { LRUCache } from 'lru-cache';

/** The binding leaves the result code out of an error in a statement that returns rows. These are SQLite's texts. */
const CODES_BY_MESSAGE = new Map([
  ['database is locked', 'SQLITE_BUSY'],
  ['attempt to write a readonly database', 'SQLITE_READONLY'],
  ['disk I/O error', 'SQLITE_IOERR'],
  ['database disk image is malformed', 'SQLITE_CORRUPT'],
  ['database or disk is full', 'SQLITE_FULL'],
  ['unable to open database file', 'SQLITE_CANTOPEN'],
  ['file is not a database', 'SQLITE_NOTADB'],
]);

export const NUL_IN_TEXT = 'NUL_IN_TEXT';

/**
 * Gives errors SQLite's own `code`, such as `SQLITE_BUSY`.
 * @template Result
 * @param {() => Result} use
 */
function withCodes(use) {
  try {
    return use();
  } catch (error) {
    if (!(error instanceof Error && 'code' in error && error.code === 'ERR_SQLITE_ERROR')) throw error;
    const code = 'sqliteCodeName' in error ? error.sqliteCodeName : CODES_BY_MESSAGE.get(error.message);
    throw Object.assign(error, { code: code ?? 'SQLITE_ERROR' });
  }
}

/** @typedef {{columns: string[], cells: unknown[][], changes?: number}} Table */

/**
 * Three times as fast as having the binding build the objects, and arrays are also quicker to pass between threads.
 * @param {Table} table
 */
export function rowsOf({ columns, cells }) {
  return cells.map((values) => {
    /** @type {Record<string, unknown>} */
    const row = {};
    columns.forEach((column, index) => {
      row[column] = values[index];
    });
    return row;
  });
}

export class SqliteFile {
  #database;
  /** @type {LRUCache<string, {statement: import('@photostructure/sqlite').StatementSyncInstance, columns: string[]}>} */
  #statements = new LRUCache({ max: 500 });
  /** The binding's iterator does not keep its statement alive, and crashes the process once that is collected. */
  #iterating = new Set();

  /**
   * @param {string} path
   * @param {{readOnly?: boolean, timeout?: number}} options `timeout` is the wait for another program's lock, in ms
   */
  constructor(path, { readOnly = false, timeout = 5000 } = {}) {
    this.path = path;
    this.#database = withCodes(() => new DatabaseSync(path, { readOnly, timeout }));
  }

  get isOpen() {
    return this.#database.isOpen;
  }

  get inTransaction() {
    return this.isOpen && this.#database.isTransaction;
  }

  /**
   * Runs one statement, and keeps it prepared. `changes` is undefined for a statement that returns rows.
   * @param {string} text
   * @param {readonly unknown[]} parameters
   * @returns {{rows: Record<string, unknown>[], changes?: number}}
   */
  run(text, parameters = []) {
    const table = this.table(text, parameters);
    return { rows: rowsOf(table), changes: table.changes };
  }

  /**
   * As `run`, with each row as an array.
   * @param {string} text
   * @param {readonly unknown[]} parameters
   * @returns {Table}
   */
  table(text, parameters) {
    // The binding would cut the text short, and so match or store another value.
    if (parameters.some((value) => typeof value === 'string' && value.includes('\0'))) {
      throw Object.assign(new Error('Text must not contain NUL'), { code: NUL_IN_TEXT });
    }
    return withCodes(() => {
      const { statement, columns } = this.#statements.get(text) ?? this.#prepare(text);
      const values = parameters.includes(undefined) ? parameters.map((value) => value ?? null) : parameters;
      if (columns.length > 0) return { columns, cells: statement.all(...values) };
      return { columns, cells: [], changes: Number(statement.run(...values).changes) };
    });
  }

  /**
   * Yields the rows of a statement one by one.
   * @param {string} text
   * @returns {Iterable<Record<string, unknown>>}
   */
  *iterate(text) {
    const statement = withCodes(() => this.#database.prepare(text));
    this.#iterating.add(statement);
    try {
      const rows = statement.iterate();
      for (let next = withCodes(() => rows.next()); !next.done; next = withCodes(() => rows.next())) yield next.value;
    } finally {
      this.#iterating.delete(statement);
    }
  }

  /**
   * The first column of the first row.
   * @param {string} text
   */
  value(text) {
    return Object.values(this.run(text).rows[0] ?? {})[0];
  }

  /**
   * Runs statements that have no parameters.
   * @param {string} text
   */
  exec(text) {
    withCodes(() => this.#database.exec(text));
    return this;
  }

  /** The binding frees the connection only once its statements are garbage-collected, so locks are released first. */
  close() {
    if (!this.isOpen) return;
    if (this.inTransaction) this.#database.exec('ROLLBACK');
    this.#statements.clear();
    this.#database.close();
  }

  /** @param {string} text */
  #prepare(text) {
    const statement = this.#database.prepare(text);
    statement.setReturnArrays(true);
    const prepared = { statement, columns: statement.columns().map(({ name }) => name) };
    this.#statements.set(text, prepared);
    return prepared;
  }
}
