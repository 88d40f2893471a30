/** `downbeat db restore`: puts a backup in place, with firing and the cleaner paused. */

import type { Command } from 'commander';
import { isPostgresUrl } from '../../../common/database-url.js';
import { act, withExamples } from '../../action.js';
import { EXIT, Failure } from '../../failure.js';
import type { Host } from '../../terminal/host.js';
import { settingsOf, withSettingsOptions } from '../settings-options.js';
import { logTo } from './log.js';

export function defineRestore(command: Command, host: Host): void {
  withSettingsOptions(command)
    .description('Restore a backup while the server is stopped. It then starts with firing and the cleaner paused')
    .argument(
      '[file]',
      'a SQLite backup. Leave it out for a database that another tool, such as pg_restore, has restored',
    )
    .option('--database <file or url>', 'the database to restore (default: downbeat.db)');
  withExamples(command, 'db restore nightly.db', 'db restore --database postgres://downbeat@db.example.com/downbeat');
  act(command, host, async (terminal) => {
    const [file] = command.args;
    const { database } = settingsOf(command.optsWithGlobals());
    if (file !== undefined && isPostgresUrl(database.url)) {
      throw new Failure(
        EXIT.invalid,
        'Load a PostgreSQL backup with pg_restore, and then run this command without a file name.',
      );
    }
    const { markRestored, restoreFile } = await import('../../../storage/transfer/restore.js');
    const now = host.clock.now();
    if (file === undefined) await markRestored(database, now, logTo(terminal));
    const replaced = file === undefined ? undefined : await restoreFile(file, database.url, now);
    terminal.report({ file, replaced, restoredAt: now }, () => {
      terminal.line(
        file === undefined ? 'The database is marked as restored.' : `Restored ${file} to ${database.url}.`,
      );
      if (replaced) terminal.line(`The file that was there is now ${replaced}.`);
      terminal.line('The server will start with firing and the cleaner paused. Then:');
      terminal.line('  downbeat db resume firing    records the slots since the backup as missed, and fires again');
      terminal.line('  downbeat db resume cleaner   once you have placed the holds that are newer than the backup');
    });
  });
}
