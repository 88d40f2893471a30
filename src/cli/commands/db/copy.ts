/** `downbeat db copy`: moves a SQLite database to PostgreSQL. */

import type { Command } from 'commander';
import { SECOND } from '../../../common/clock.js';
import { isPostgresUrl } from '../../../common/database-url.js';
import { act, withExamples } from '../../action.js';
import { EXIT, Failure } from '../../failure.js';
import type { Host } from '../../terminal/host.js';
import type { Terminal } from '../../terminal/terminal.js';
import { counted } from '../../terminal/wording.js';
import { type SettingsOptions, settingsOf, withSettingsOptions } from '../settings-options.js';
import { logTo } from './log.js';

const REPORT_EVERY = 2 * SECOND;

export function defineCopy(command: Command, host: Host): void {
  withSettingsOptions(command)
    .description('Copy everything from a stopped SQLite server into an empty PostgreSQL database')
    .argument('<from>', 'the SQLite file; no server can start on it afterwards')
    .argument('<to>', 'the postgres:// URL; the password may be in PGPASSWORD');
  withExamples(command, 'db copy downbeat.db postgres://downbeat@db.example.com/downbeat');
  act(command, host, (terminal) => copy(terminal, command.args, command.optsWithGlobals()));
}

async function copy(terminal: Terminal, [source = '', to = '']: string[], options: SettingsOptions): Promise<void> {
  if (isPostgresUrl(source))
    throw new Failure(EXIT.invalid, '<from> must be a SQLite file. Copy PostgreSQL with pg_dump.');
  if (!isPostgresUrl(to))
    throw new Failure(EXIT.invalid, '<to> must be a postgres:// URL. "db backup" copies to a file.');
  const target = settingsOf({ ...options, database: to }).database;
  const { copyDatabase } = await import('../../../storage/transfer/copy.js');
  let reportedAt = Number.NEGATIVE_INFINITY;
  const onProgress = (table: string, done: number, total: number): void => {
    if (done < total && performance.now() - reportedAt < REPORT_EVERY) return;
    reportedAt = performance.now();
    terminal.note(`Copying: ${done} of ${total} rows (${Math.floor((100 * done) / total)}%), at the table ${table}`);
  };
  const report = await copyDatabase({ source, target, log: logTo(terminal), onProgress });
  for (const name of report.notCopied) terminal.warn(`the table ${name} is not Downbeat's, and was not copied`);
  terminal.report(report, () => {
    const rows = report.tables.reduce((sum, table) => sum + table.rows, 0);
    terminal.line(
      report.tables.length > 0
        ? `Copied and verified ${counted(rows, 'row')} of ${counted(report.tables.length, 'table')}.`
        : 'This copy had already finished.',
    );
    terminal.line(`Start Downbeat on ${report.target}. ${source} is marked as moved, so no server will start on it.`);
  });
}
