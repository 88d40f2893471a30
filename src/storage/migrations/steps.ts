/**
 * The kinds of step that a migration is made of. A step's name is stored when the step has finished, so it must be
 * unique within its format and never change.
 */

import type { Sql } from '../database.js';
import type { Dialect } from './dialect.js';

export interface IndexDefinition {
  /** The table and its columns: `task (queue, due_time)`. */
  on: string;
  where?: string;
  unique?: boolean;
}

/** Handles one bounded batch after `cursor`, which is undefined at first. Returns the next cursor, or undefined at the end. */
export type Batch = (tx: Sql, cursor: string | undefined) => Promise<string | undefined>;

export type Step =
  | { kind: 'statements'; name: string; statements: readonly string[] }
  | ({ kind: 'index'; name: string } & IndexDefinition)
  | { kind: 'batches'; name: string; batch: Batch };

/** One feature's part of a format. */
export type Migration = (dialect: Dialect) => Step[];

/** Statements that commit together: new tables with their indexes, new columns, drops. */
export function statements(name: string, ...texts: string[]): Step {
  return { kind: 'statements', name, statements: texts };
}

/** An index on a table that may be large. PostgreSQL builds it concurrently. */
export function index(name: string, definition: IndexDefinition): Step {
  return { kind: 'index', name, ...definition };
}

/** Rewrites data. Each batch commits together with its cursor, so after a kill no batch is repeated or left out. */
export function batches(name: string, batch: Batch): Step {
  return { kind: 'batches', name, batch };
}

export function createIndex(step: IndexDefinition & { name: string }, mode: 'CONCURRENTLY' | '' = ''): string {
  const { name, on, where, unique } = step;
  return `CREATE ${unique ? 'UNIQUE ' : ''}INDEX ${mode} ${name} ON ${on}${where ? ` WHERE ${where}` : ''}`;
}
