/** SQLite's result codes, in an operator's words. */

import { codeOf, InvalidInput, messageOf } from '../../common/errors.js';
import { DatabaseFault, DiskFull } from '../faults.js';
import { NUL_IN_TEXT } from './binding.js';

const DAMAGED = 'is damaged. Restore a backup, or try ".recover" in sqlite3 on a copy';

const conditions = new Map([
  ['BUSY', 'is locked by another program that is writing to it'],
  ['READONLY', 'is read-only. Let this user write to the file and its folder'],
  ['CANTOPEN', 'cannot be opened. Let this user write to the file and its folder'],
  ['IOERR', 'cannot be read or written. Check that its disk works and has room'],
  ['CORRUPT', DAMAGED],
  ['NOTADB', 'is damaged, or is not a SQLite database. Restore a backup, or choose another file'],
]);

/** `SQLITE_IOERR_WRITE` is `IOERR`. */
export function primaryCodeOf(error: unknown): string | undefined {
  return /^SQLITE_([A-Z]+)/.exec(codeOf(error) ?? '')?.[1];
}

export function damaged(subject: string): DatabaseFault {
  return new DatabaseFault(`${subject} ${DAMAGED}.`);
}

/** Any other error is returned unchanged. */
export function explainSqlite(error: unknown, subject = 'The database file'): unknown {
  if (codeOf(error) === NUL_IN_TEXT) return InvalidInput.at('', messageOf(error));
  const code = primaryCodeOf(error);
  if (code === 'FULL') return new DiskFull(error);
  const condition = conditions.get(code ?? '');
  return condition ? new DatabaseFault(`${subject} ${condition} (${messageOf(error)}).`, error) : error;
}
