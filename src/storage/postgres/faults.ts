/** Tells PostgreSQL's passing faults from mistakes in a statement, by SQLSTATE. */

import pg from 'pg';
import { InvalidInput, messageOf } from '../../common/errors.js';
import { DatabaseFault, DiskFull } from '../faults.js';

export const DEADLOCK = '40P01';
const READ_ONLY = '25006';
const DISK_FULL = '53100';
const UNSTORABLE_CHARACTER = '22021';

/** Connection, rollback, resources, operator, system; idle in a transaction, read-only, lock timeout, damage. */
const PASSING = /^(08|40|53|57|58|25P03|25006|55P03|XX00[12])/;

export function unreachable(cause: unknown): DatabaseFault {
  return cause instanceof DatabaseFault
    ? cause
    : new DatabaseFault(`PostgreSQL is unavailable: ${messageOf(cause)}`, cause);
}

/** Any other error is answered as it is. */
export function explainPostgres(error: unknown): unknown {
  if (!(error instanceof pg.DatabaseError)) return error;
  if (error.code === DISK_FULL) return new DiskFull(error);
  if (error.code === UNSTORABLE_CHARACTER) return InvalidInput.at('', 'Text must not contain NUL');
  return PASSING.test(error.code ?? '') ? unreachable(error) : error;
}

/** The session is over, or has ended up on a standby, which only a new connection can get away from. */
export function endsConnection(error: unknown): boolean {
  return error instanceof pg.DatabaseError && (/^(08|57P|25P03)/.test(error.code ?? '') || error.code === READ_ONLY);
}
