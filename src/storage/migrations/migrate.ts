/** Brings a database to this version's format in one transaction. Nodes that boot together take turns. */

import { sql } from 'kysely';
import { StartupError } from '../../common/errors.js';
import type { Database } from '../database.js';
import { readFact, writeFact } from '../facts.js';
import { engineStatements } from './1/engine.js';
import { metadataStatements } from './1/metadata.js';
import { retentionStatements } from './1/retention.js';
import { schedulerStatements } from './1/scheduler.js';
import { type Dialect, dialects } from './dialect.js';

/** The statements that make each format version from the one before. A released entry never changes. */
const migrations: ((dialect: Dialect) => string[])[][] = [
  [schedulerStatements, metadataStatements, engineStatements, retentionStatements],
];

export const FORMAT_VERSION = migrations.length;

export async function migrate(database: Database): Promise<void> {
  await database.transaction(async (tx) => {
    await tx.serializeOn('migrations');
    await sql`CREATE TABLE IF NOT EXISTS downbeat_fact (name TEXT PRIMARY KEY, value TEXT NOT NULL)`.execute(tx.query);
    const found = Number((await readFact(tx, 'format-version')) ?? 0);
    if (found === FORMAT_VERSION) return;
    if (found > FORMAT_VERSION) {
      throw new StartupError(
        `The database was written by a newer Downbeat (format ${found}; this one reads up to ${FORMAT_VERSION}). Upgrade Downbeat.`,
      );
    }
    const pending = migrations.slice(found).flat();
    for (const statement of pending.flatMap((statements) => statements(dialects[tx.dialect]))) {
      await sql.raw(statement).execute(tx.query);
    }
    await writeFact(tx, 'format-version', String(FORMAT_VERSION));
  });
}
