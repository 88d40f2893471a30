/** Reads workflows, with or without their tasks. It takes no lock, and works on the pool or in a transaction. */

import { Run } from '../../engine/model/run.js';
import { workflowView } from '../../engine/model/views.js';
import type { Workflow } from '../../wire/workflow.js';
import type { Row, Sql } from '../database.js';
import { decoding, taskFrom, workflowFrom } from './rows.js';
import { Snapshots } from './snapshots.js';

/** Gives runs their stored tasks: all of them, or those that changed after a revision. */
export async function absorbTasks(sql: Sql, runs: readonly Run[], afterRevision = 0): Promise<void> {
  if (runs.length === 0) return;
  const rowsOf = new Map<string, Row<'task'>[]>(runs.map((run) => [run.workflow.id, []]));
  const rows = await sql.query
    .selectFrom('task')
    .selectAll()
    .where(sql.oneOf('workflow_id', [...rowsOf.keys()]))
    .where('revision', '>', afterRevision)
    .orderBy('workflow_id')
    .orderBy('seq')
    .execute();
  for (const row of rows) rowsOf.get(row.workflow_id)?.push(row);
  for (const run of runs) {
    // Without a lock, a restart on a newer definition may come between the reading of a workflow and of its tasks.
    const own = (rowsOf.get(run.workflow.id) ?? []).filter((row) => row.seq <= run.workflow.lastSeq);
    run.absorb(decoding(run.workflow.id, () => own.map((row) => taskFrom(row, run.blueprint))));
  }
}

/** Without tasks, in the order of `ids`. An id that names nothing is left out. */
export async function readBareRuns(sql: Sql, ids: readonly string[], snapshots: Snapshots): Promise<Run[]> {
  if (ids.length === 0) return [];
  const rows = await sql.query.selectFrom('workflow').selectAll().where(sql.oneOf('id', ids)).execute();
  const runs = new Map<string, Run>();
  for (const row of rows) {
    const run = new Run(
      decoding(row.id, () => workflowFrom(row)),
      await snapshots.blueprintOf(sql, row),
    );
    run.weight = row.state.length + row.input.length + (row.definition?.length ?? 0);
    runs.set(row.id, run);
  }
  return ids.flatMap((id) => runs.get(id) ?? []);
}

/** In the API's shape, with their tasks, in the order of `ids`. An id that names nothing is left out. */
export async function readWorkflows(
  sql: Sql,
  ids: readonly string[],
  snapshots = new Snapshots(),
): Promise<Workflow[]> {
  const runs = await readBareRuns(sql, ids, snapshots);
  await absorbTasks(sql, runs);
  return runs.map(workflowView);
}
