/** `downbeat db`: backs up, restores and moves the database. */

import type { Command } from 'commander';
import { isPostgresUrl } from '../../common/database-url.js';
import { EXIT, Failure } from '../failure.js';
import type { Host } from '../terminal/host.js';
import { defineCopy } from './db/copy.js';
import { defineRestore } from './db/restore.js';
import { defineResume } from './db/resume.js';
import { type SettingsOptions, settingsOf, withSettingsOptions } from './settings-options.js';

interface BackupOptions extends SettingsOptions {
  force?: boolean;
  json?: boolean;
}

const EXAMPLES = `
The server may be running. "downbeat db restore" puts a copy back.

Examples:
  downbeat db backup nightly.db
  downbeat db backup --database /var/lib/downbeat/downbeat.db --force /backups/downbeat.db`;

export function define(command: Command, host: Host): void {
  const backup = command
    .option('--json', 'print the result as JSON')
    .configureHelp({ showGlobalOptions: true })
    .command('backup')
    .description('Copy a SQLite database as of one instant')
    .argument('<file>', 'where to write the copy')
    .option('--database <file>', 'the SQLite file to copy (default: downbeat.db)');
  withSettingsOptions(backup)
    .option('--force', 'replace the copy if it exists')
    .addHelpText('after', EXAMPLES)
    .action((file: string) => runBackup(file, backup.optsWithGlobals()));
  defineRestore(command.command('restore'), host);
  defineResume(command.command('resume'), host);
  defineCopy(command.command('copy'), host);
}

async function runBackup(file: string, options: BackupOptions): Promise<void> {
  const { url } = settingsOf(options).database;
  if (isPostgresUrl(url))
    throw new Failure(EXIT.invalid, 'This command copies SQLite files. Back PostgreSQL up with pg_dump.');
  const { backUp } = await import('../../storage/sqlite/backup.js');
  const bytes = backUp(url, file, options.force ?? false);
  const report = options.json
    ? JSON.stringify({ database: url, file, bytes })
    : `Copied ${url} to ${file} (${bytes} bytes)`;
  process.stdout.write(`${report}\n`);
}
