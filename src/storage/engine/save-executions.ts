/** Writes the changes of many executions with a few bulk statements. */

import type { CompiledDefinition } from '../../engine/model/compiled-definition.js';
import type { Changes, Execution } from '../../engine/model/execution.js';
import type { Row, Sql } from '../database.js';
import { progressRow, taskProgressRow, taskRow, type WorkflowProgress, workflowRow } from './rows.js';
import type { Snapshots } from './snapshots.js';

export const QUEUED_TOPIC = 'task-queued';

class Writes {
  readonly definitions = new Set<CompiledDefinition>();
  readonly queues = new Set<string>();
  readonly newWorkflows: Row<'workflow'>[] = [];
  readonly rewrittenWorkflows: Row<'workflow'>[] = [];
  readonly changedWorkflows: WorkflowProgress[] = [];
  readonly newTasks: Row<'task'>[] = [];
  readonly rewrittenTasks: Row<'task'>[] = [];
  readonly changedTasks: Omit<Row<'task'>, 'input'>[] = [];
  readonly removedTasks: [workflowId: string, seqs: number[]][] = [];

  addWorkflow(execution: Execution, { rewritten, removed }: Changes): void {
    const isNew = ++execution.workflow.revision === 1;
    if (isNew || rewritten) {
      (isNew ? this.newWorkflows : this.rewrittenWorkflows).push(workflowRow(execution));
      this.definitions.add(execution.compiled);
    } else this.changedWorkflows.push(progressRow(execution));
    if (removed.length > 0) this.removedTasks.push([execution.workflow.id, removed]);
  }

  addTasks(execution: Execution, { added, changed, withNewInput }: Changes): void {
    for (const task of added) this.newTasks.push(this.noted(taskRow(execution, task)));
    for (const task of changed) {
      if (withNewInput.has(task)) this.rewrittenTasks.push(this.noted(taskRow(execution, task)));
      else this.changedTasks.push(this.noted(taskProgressRow(execution, task)));
    }
  }

  private noted<TaskRow extends Partial<Row<'task'>>>(row: TaskRow): TaskRow {
    if (row.queue) this.queues.add(row.queue);
    return row;
  }
}

export async function saveExecutions(tx: Sql, executions: readonly Execution[], snapshots: Snapshots): Promise<void> {
  const writes = new Writes();
  for (const execution of executions) {
    const changes = execution.touch();
    writes.addWorkflow(execution, changes);
    writes.addTasks(execution, changes);
    execution.changes = undefined;
  }
  await snapshots.store(tx, writes.definitions);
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
