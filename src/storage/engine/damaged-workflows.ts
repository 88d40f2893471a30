/** Deals with workflows that cannot be read, by their plain columns alone. */

import type { Sql } from '../database.js';
import type { StatusListener } from './status-changes.js';

/** Returns how many tasks were queued. The new revision makes every node drop its cached copy. */
async function withdrawTasks(tx: Sql, ids: readonly string[]): Promise<number> {
  const { numUpdatedRows } = await tx.query
    .updateTable('task')
    .set(({ selectFrom }) => ({
      queue: null,
      queue_rank: null,
      counted_as: null,
      revision: selectFrom('workflow').select('workflow.revision').whereRef('workflow.id', '=', 'task.workflow_id'),
    }))
    .where(tx.oneOf('workflow_id', ids))
    .where((task) => task.or([task('queue', 'is not', null), task('counted_as', 'is not', null)]))
    .executeTakeFirst();
  return Number(numUpdatedRows);
}

export async function quarantine(tx: Sql, id: string, until: number): Promise<boolean> {
  await tx.query
    .updateTable('workflow')
    .set((row) => ({ wake_at: until, revision: row('revision', '+', 1) }))
    .where('id', '=', id)
    .where('end_time', 'is', null)
    .execute();
  return (await withdrawTasks(tx, [id])) > 0;
}

export async function abandonFamily(tx: Sql, id: string, now: number, onStatusChanges: StatusListener): Promise<void> {
  const unfinished = tx.query.selectFrom('workflow').select('root_id').where('end_time', 'is', null);
  const member = await unfinished.where('id', '=', id).executeTakeFirst();
  if (!member) return;
  const rootId = member.root_id ?? id;
  await tx.locking(tx.query.selectFrom('workflow').select('id').where('id', '=', rootId), 'wait').execute();
  const ended = await tx.query
    .updateTable('workflow')
    .set((row) => ({
      status: 'TERMINATED',
      update_time: now,
      end_time: now,
      wake_at: null,
      revision: row('revision', '+', 1),
    }))
    .where((row) => row.or([row('id', '=', rootId), row('root_id', '=', rootId)]))
    .where('end_time', 'is', null)
    .returning(['id', 'start_time'])
    .execute();
  const ids = ended.map((row) => row.id);
  if (ids.length > 0) await withdrawTasks(tx, ids);
  const root = ended.find((row) => row.id === rootId);
  if (!root) return;
  const reason = 'The workflow was damaged in the database';
  await onStatusChanges(tx, [
    { workflowId: rootId, status: 'TERMINATED', isNew: false, startTime: root.start_time, endTime: now, reason },
  ]);
}
