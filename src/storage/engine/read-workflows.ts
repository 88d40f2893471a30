/** Reads workflows, with or without their tasks. It takes no lock, and works on the pool or in a transaction. */

import { Execution } from '../../engine/model/execution.js';
import { workflowView } from '../../engine/model/views.js';
import type { Workflow } from '../../wire/workflow.js';
import type { Row, Sql } from '../database.js';
import { decoding, taskFrom, workflowFrom } from './rows.js';
import { Snapshots } from './snapshots.js';

/** Loads the executions' tasks: all of them, or those that changed after a revision. */
export async function loadTasks(sql: Sql, executions: readonly Execution[], afterRevision = 0): Promise<void> {
  if (executions.length === 0) return;
  const rowsOf = new Map<string, Row<'task'>[]>(executions.map((execution) => [execution.workflow.id, []]));
  const rows = await sql.query
    .selectFrom('task')
    .selectAll()
    .where(sql.oneOf('workflow_id', [...rowsOf.keys()]))
    .where('revision', '>', afterRevision)
    .orderBy('workflow_id')
    .orderBy('seq')
    .execute();
  for (const row of rows) rowsOf.get(row.workflow_id)?.push(row);
  for (const execution of executions) {
    // Without a lock, a restart on a newer definition may come between the reading of a workflow and of its tasks.
    const own = (rowsOf.get(execution.workflow.id) ?? []).filter((row) => row.seq <= execution.workflow.lastSeq);
    execution.load(decoding(execution.workflow.id, () => own.map((row) => taskFrom(row, execution.compiled))));
  }
}

/** In the order of `ids`. Unknown ids are left out. */
export async function readWithoutTasks(sql: Sql, ids: readonly string[], snapshots: Snapshots): Promise<Execution[]> {
  if (ids.length === 0) return [];
  const rows = await sql.query.selectFrom('workflow').selectAll().where(sql.oneOf('id', ids)).execute();
  const executions = new Map<string, Execution>();
  for (const row of rows) {
    const execution = new Execution(
      decoding(row.id, () => workflowFrom(row)),
      await snapshots.definitionOf(sql, row),
    );
    execution.payloadSize = row.state.length + row.input.length + (row.definition?.length ?? 0);
    executions.set(row.id, execution);
  }
  return ids.flatMap((id) => executions.get(id) ?? []);
}

/** In the API's shape, with tasks, in the order of `ids`. Unknown ids are left out. */
export async function readWorkflows(
  sql: Sql,
  ids: readonly string[],
  snapshots = new Snapshots(),
): Promise<Workflow[]> {
  const executions = await readWithoutTasks(sql, ids, snapshots);
  await loadTasks(sql, executions);
  return executions.map(workflowView);
}
