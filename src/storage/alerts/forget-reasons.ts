/** Erases what alerts quote of workflows, in the transaction that deletes those workflows. */

import type { Sql } from '../database.js';
import { SqlAlertTransaction } from './alert-transaction.js';

export async function forgetAlertReasons(tx: Sql, workflowIds: readonly string[]): Promise<void> {
  const theirs = tx.oneOf('workflow_id', workflowIds);
  for (const table of ['alert', 'alert_delivery'] as const) {
    const quoting = tx.query.selectFrom(table).select('seq').where('reason', 'is not', null).where(theirs);
    if (!(await quoting.limit(1).executeTakeFirst())) continue;
    // Otherwise a transaction that has just read the alert would write its reason back.
    await new SqlAlertTransaction(tx).lock();
    await tx.query.updateTable(table).set({ reason: null }).where('reason', 'is not', null).where(theirs).execute();
  }
}
