/** Reads workflows, tasks and logs for the API. */

import { isOpen } from '../../engine/model/state.js';
import type { WorkflowReader } from '../../engine/store.js';
import type { Database } from '../database.js';
import { loadTasks, readWithoutTasks } from './read-workflows.js';
import { decoding, stored, taskFrom, workflowFrom } from './rows.js';
import type { Snapshots } from './snapshots.js';
import { searchWorkflows } from './workflow-search.js';
import { workflowSizes } from './workflow-sizes.js';

export function sqlWorkflowReader(database: Database, snapshots: Snapshots): WorkflowReader {
  const { query } = database;
  // Looking up one workflow or task is quick, and must not wait behind slow searches.
  const lists = database.reader();

  const read: WorkflowReader['read'] = async (ids, withTasks) => {
    const source = ids.length > 1 ? lists : database;
    const executions = await readWithoutTasks(source, ids, snapshots);
    if (withTasks) await loadTasks(source, executions);
    return executions;
  };

  return {
    read,

    async readWithTask({ workflowId, seq }) {
      const row = await query
        .selectFrom('task')
        .selectAll()
        .where('workflow_id', '=', workflowId)
        .where('seq', '=', seq)
        .executeTakeFirst();
      const [execution] = row ? await read([workflowId], false) : [];
      if (!row || !execution) return undefined;
      const task = decoding(workflowId, () => taskFrom(row, execution.compiled));
      // A running loop's output is made from its tasks.
      if (task.currentIteration && isOpen(task)) await loadTasks(database, [execution]);
      else execution.load([task]);
      return execution;
    },

    async summaries(ids) {
      const rows = await lists.query
        .selectFrom('workflow')
        .select(['id', 'name', 'version', 'status', 'correlation_id', 'idempotency_key', 'parent_id', 'root_id'])
        .select(['start_time', 'update_time', 'end_time', 'wake_at', 'revision', 'snapshot', 'state'])
        .where(database.oneOf('id', ids))
        .execute();
      const found = new Map(
        rows.map((row) => [row.id, decoding(row.id, () => workflowFrom({ ...row, input: '{}', output: null }))]),
      );
      return ids.flatMap((id) => found.get(id) ?? []);
    },

    async statuses(ids) {
      const rows = await query
        .selectFrom('workflow')
        .select(['id', 'status'])
        .where(database.oneOf('id', ids))
        .execute();
      return new Map(rows.map(({ id, status }) => [id, status]));
    },

    sizes: (ids, withTasks) => workflowSizes(ids.length > 1 ? lists : database, ids, withTasks),

    search: (search, signal) => searchWorkflows(database.reader(signal), search),

    async logs({ workflowId, seq }) {
      const rows = await lists.query
        .selectFrom('task_log')
        .select(['line', 'created_time'])
        .where('workflow_id', '=', workflowId)
        .where('seq', '=', seq)
        .orderBy('id')
        .execute();
      return rows.map(({ line, created_time }) => ({ line: stored<string>(line), createdTime: created_time }));
    },
  };
}
