/** Definitions in SQL. */

import type { DefinitionStore, Entry, RevisedEntry } from '../engine/metadata/definition-store.js';
import { recordChanges } from './change-log.js';
import type { Database, Sql } from './database.js';
import { definitionChanges } from './definition-changes.js';

function changedSince(sql: Sql, revision: number): Promise<RevisedEntry[]> {
  return sql.query.selectFrom('definition').selectAll().where('revision', '>', revision).execute();
}

/** PostgreSQL refuses a statement that writes one row twice. */
function lastOfEachKey(entries: Entry[]): Entry[] {
  return [...new Map(entries.map((entry) => [`${entry.kind} ${entry.version} ${entry.name}`, entry])).values()];
}

export function sqlDefinitionStore(database: Database): DefinitionStore {
  return {
    changedSince: (revision) => changedSince(database, revision),
    change: (known, caller, decide) =>
      database.transaction(async (tx) => {
        await tx.serializeOn('definitions');
        const changed = await changedSince(tx, known);
        // Keeping up with the clock means that no revision is used twice, even after a failover has lost commits.
        const revision = changed.reduce(
          (next, entry) => Math.max(next, entry.revision + 1),
          Math.max(known + 1, database.clock.now()),
        );
        const rows = lastOfEachKey(decide(changed)).map((entry) => ({ ...entry, revision }));
        await recordChanges(tx, await definitionChanges(tx, rows, caller, database.clock.now()));
        await tx.insertMany('definition', rows, { updateOn: ['kind', 'name', 'version'] });
      }),
  };
}
