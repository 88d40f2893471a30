/**
 * Deletes workflows with their tasks and logs. Queue entries, timers and idempotency keys are columns of those rows.
 */

import type { Sql } from '../database.js';

/** Call it in a transaction that has locked the workflows' rows. Returns how many were deleted. */
export async function deleteWorkflows(tx: Sql, ids: readonly string[]): Promise<number> {
  const { numDeletedRows } = await tx.query.deleteFrom('workflow').where(tx.oneOf('id', ids)).executeTakeFirst();
  await tx.query.deleteFrom('task').where(tx.oneOf('workflow_id', ids)).execute();
  await tx.query.deleteFrom('task_log').where(tx.oneOf('workflow_id', ids)).execute();
  return Number(numDeletedRows);
}
