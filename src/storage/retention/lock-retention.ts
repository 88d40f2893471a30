/** Orders each hold before or after each deletion, and keeps the audit's numbering free of gaps. */

import type { Sql } from '../database.js';

/** Every transaction that changes a hold, deletes workflows or writes to the audit begins with this. */
export function lockRetention(tx: Sql): Promise<void> {
  return tx.serializeOn('retention');
}
