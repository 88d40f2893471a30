/** Why a run ended without completing, and what can be done about it. */

import type { Task, Workflow } from '../../api/types.js';
import { verdictOf } from '../../components/status.js';

const hasFailed = ({ status }: Task): boolean => verdictOf(status).tone === 'bad';

export function isLive({ status }: Workflow): boolean {
  return status === 'RUNNING' || status === 'PAUSED';
}

/** The task that ended the run: the last one that failed for good, or a TERMINATE task. */
export function causeOf(workflow: Workflow): Task | undefined {
  if (isLive(workflow) || workflow.status === 'COMPLETED') return undefined;
  const { tasks, failedTaskId } = workflow;
  return (
    tasks.find((task) => task.taskId === failedTaskId && !task.retried) ??
    tasks.findLast((task) => task.taskType === 'TERMINATE' && task.status === 'COMPLETED') ??
    tasks.findLast((task) => hasFailed(task) && !task.retried)
  );
}

/** A retry needs a failed or cancelled task to continue from, unless the whole run timed out. */
export function canRetry({ status, tasks }: Workflow): boolean {
  if (status === 'TIMED_OUT') return true;
  return (
    status !== 'COMPLETED' && tasks.some((task) => !task.retried && (hasFailed(task) || task.status === 'CANCELED'))
  );
}
