/** Writes what has changed in many runs, with a few statements for all of them. */

import type { Blueprint } from '../../engine/model/blueprint.js';
import type { Changes, Run } from '../../engine/model/run.js';
import type { Row, Sql } from '../database.js';
import { progressRow, taskProgressRow, taskRow, type WorkflowProgress, workflowRow } from './rows.js';
import type { Snapshots } from './snapshots.js';

export const QUEUED_TOPIC = 'task-queued';

class Writes {
  readonly blueprints = new Set<Blueprint>();
  readonly queues = new Set<string>();
  readonly newWorkflows: Row<'workflow'>[] = [];
  readonly rewrittenWorkflows: Row<'workflow'>[] = [];
  readonly changedWorkflows: WorkflowProgress[] = [];
  readonly newTasks: Row<'task'>[] = [];
  readonly rewrittenTasks: Row<'task'>[] = [];
  readonly changedTasks: Omit<Row<'task'>, 'input'>[] = [];
  readonly removedTasks: [workflowId: string, seqs: number[]][] = [];

  addWorkflow(run: Run, { rewritten, removed }: Changes): void {
    const isNew = ++run.workflow.revision === 1;
    if (isNew || rewritten) {
      (isNew ? this.newWorkflows : this.rewrittenWorkflows).push(workflowRow(run));
      this.blueprints.add(run.blueprint);
    } else this.changedWorkflows.push(progressRow(run));
    if (removed.length > 0) this.removedTasks.push([run.workflow.id, removed]);
  }

  addTasks(run: Run, { added, changed, withNewInput }: Changes): void {
    for (const task of added) this.newTasks.push(this.noted(taskRow(run, task)));
    for (const task of changed) {
      if (withNewInput.has(task)) this.rewrittenTasks.push(this.noted(taskRow(run, task)));
      else this.changedTasks.push(this.noted(taskProgressRow(run, task)));
    }
  }

  private noted<TaskRow extends Partial<Row<'task'>>>(row: TaskRow): TaskRow {
    if (row.queue) this.queues.add(row.queue);
    return row;
  }
}

export async function saveRuns(tx: Sql, runs: readonly Run[], snapshots: Snapshots): Promise<void> {
  const writes = new Writes();
  for (const run of runs) {
    const changes = run.touch();
    writes.addWorkflow(run, changes);
    writes.addTasks(run, changes);
    run.changes = undefined;
  }
  await snapshots.store(tx, writes.blueprints);
  await tx.insertMany('workflow', writes.newWorkflows);
  await tx.updateMany('workflow', ['id'], writes.rewrittenWorkflows);
  await tx.updateMany('workflow', ['id'], writes.changedWorkflows);
  for (const [workflowId, seqs] of writes.removedTasks) {
    for (const table of ['task', 'task_log'] as const) {
      await tx.query.deleteFrom(table).where('workflow_id', '=', workflowId).where(tx.oneOf('seq', seqs)).execute();
    }
  }
  await tx.insertMany('task', writes.newTasks);
  await tx.updateMany('task', ['workflow_id', 'seq'], writes.rewrittenTasks);
  await tx.updateMany('task', ['workflow_id', 'seq'], writes.changedTasks);
  for (const queue of writes.queues) await tx.notify(QUEUED_TOPIC, queue);
}
