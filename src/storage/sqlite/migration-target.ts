/** Migrates a SQLite file, after copying it. The server has claimed the file, so no other node uses it. */

import { messageOf, StartupError } from '../../common/errors.js';
import type { Log } from '../../common/log.js';
import type { Database } from '../database.js';
import type { MigrationTarget } from '../migrations/migrate.js';
import { backUp, removeUnfinishedBackups } from './backup.js';

export function sqliteMigrationTarget(database: Database, path: string, log: Log): MigrationTarget {
  return {
    transaction: database.transaction,
    exclusively: (work) => work(),
    async prepare(from) {
      const file = `${path}.format-${from}.backup`;
      log.info({ file }, 'Backing up the database before it is migrated');
      try {
        removeUnfinishedBackups(file);
        backUp(path, file, true);
      } catch (error) {
        throw new StartupError(
          `The database was not migrated, because it must be backed up first. ${messageOf(error)}`,
        );
      }
    },
  };
}
