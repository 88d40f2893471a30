/**
 * Ends a workflow: sets its status and output, cancels open tasks, and notifies the parent or starts the failure
 * workflow.
 */

import { Refusal } from '../../common/errors.js';
import { isEmptyObject, type JsonObject } from '../../common/json.js';
import { parseInput } from '../../wire/fields.js';
import { type FinalStatus, startWorkflowRequest } from '../../wire/start-request.js';
import { isSwitch } from '../model/compiled-definition.js';
import type { Execution } from '../model/execution.js';
import { taskIdOf } from '../model/ids.js';
import { isOpen, isUnsuccessful, referenceOf, type TaskState } from '../model/state.js';
import { definitionNameOf } from '../model/task-types.js';
import { workflowView } from '../model/views.js';
import { resolve } from './inputs.js';
import type { Ending, TaskContext } from './task-context.js';

/** Past either limit, the failure workflow's `failedWorkflow` input has no tasks. */
const MAX_TASKS_PASSED_ON = 1000;
const MAX_SIZE_PASSED_ON = 10_000_000;

const STATUS_AFTER: Partial<Record<TaskState['status'], FinalStatus>> = {
  CANCELED: 'TERMINATED',
  TIMED_OUT: 'TIMED_OUT',
};

/**
 * `failed` is a task with no retries left. Without it the last step has ended, and only a permissive task can have
 * failed.
 */
export function endingAfter(execution: Execution, failed?: TaskState): Ending {
  const failedTask =
    failed ?? findTask(execution, (task) => isUnsuccessful(task) && !task.retried && task.step.task.permissive);
  if (!failedTask) return { status: 'COMPLETED' };
  const status = (failed && STATUS_AFTER[failed.status]) ?? 'FAILED';
  const taskId = taskIdOf(execution.workflow.id, failedTask.seq);
  return {
    status,
    failedTask,
    reason: `Task ${taskId} failed with status: ${status} and reason: '${failedTask.reason ?? null}'`,
  };
}

function findTask(execution: Execution, matches: (task: TaskState) => boolean): TaskState | undefined {
  for (const task of execution.tasks.values()) if (matches(task)) return task;
  return undefined;
}

/** Conductor schedules a case's first task together with its SWITCH, which decides what counts as the last task. */
function placeOf(execution: Execution, task: TaskState): number {
  const cause = execution.task(task.after);
  return cause && isSwitch(cause.step) && task.step.owner === cause.step ? placeOf(execution, cause) : task.seq;
}

function outputOf(execution: Execution): JsonObject {
  const { outputParameters } = execution.compiled.definition;
  if (!isEmptyObject(outputParameters)) return resolve(execution, outputParameters);
  let last: TaskState | undefined;
  for (const task of execution.tasks.values())
    if (!last || placeOf(execution, task) >= placeOf(execution, last)) last = task;
  return last?.output ?? {};
}

function setOutput(execution: Execution, ending: Ending): void {
  try {
    execution.workflow.output = ending.output ?? outputOf(execution);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (ending.status !== 'COMPLETED') return;
    Object.assign(execution.workflow, { status: 'FAILED', reason: `outputParameters: ${error.message}` });
  }
}

function noteFailedTasks({ workflow, tasks }: Execution): void {
  const failed: TaskState[] = [];
  for (const task of tasks.values()) if (task.status.startsWith('FAILED')) failed.push(task);
  if (failed.length === 0) return;
  workflow.failedRefs = [...new Set(failed.map(referenceOf))];
  workflow.failedNames = [...new Set(failed.map(definitionNameOf))];
}

function cancelOpenTasks(context: TaskContext): void {
  const { workflow, pending } = context.execution;
  for (const task of pending) {
    if (!isOpen(task)) continue;
    context.finish(task, 'CANCELED', { executed: true });
    const reason = `The parent workflow is ${workflow.status}${workflow.reason ? `: ${workflow.reason}` : ''}`;
    if (task.childId) context.effects.push({ kind: 'terminate', workflowId: task.childId, reason });
  }
}

function startFailureWorkflow({ execution, effects }: TaskContext, template: string): void {
  const { workflow, compiled } = execution;
  const resume = (outcome: string | Refusal): void => {
    const said = outcome instanceof Refusal ? `${template} could not be started: ${outcome.message}` : outcome;
    workflow.output = { ...workflow.output, 'conductor.failure_workflow': said };
  };
  try {
    const { name } = resolve(execution, { name: template });
    if (name === null) return;
    const view = workflowView(execution);
    const isTooLarge = execution.tasks.size > MAX_TASKS_PASSED_ON || execution.payloadSize > MAX_SIZE_PASSED_ON;
    const input = {
      ...workflow.input,
      workflowId: workflow.id,
      reason: workflow.reason ?? null,
      failureStatus: workflow.status,
      ...(view.failedTaskId && { failureTaskId: view.failedTaskId }),
      failedWorkflow: isTooLarge ? { ...view, tasks: [] } : view,
    };
    const { correlationId, taskToDomain } = workflow;
    const given = { name, version: compiled.definition.failureWorkflowVersion, input, correlationId, taskToDomain };
    effects.push({ kind: 'start', role: 'failure-workflow', request: parseInput(startWorkflowRequest, given), resume });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    resume(error);
  }
}

export function endWorkflow(context: TaskContext, ending: Ending): void {
  const { execution, now } = context;
  const { workflow } = execution;
  execution.touch().endedOrRevived = true;
  // As in Conductor, the output of a workflow that completes is resolved while it still runs.
  if (ending.status !== 'COMPLETED') workflow.status = ending.status;
  workflow.reason = ending.reason;
  setOutput(execution, ending);
  if (workflow.status === 'RUNNING') workflow.status = ending.status;
  workflow.endTime = now;
  workflow.failedSeq = ending.failedTask?.seq;
  noteFailedTasks(execution);
  cancelOpenTasks(context);
  if (workflow.parentId) context.effects.push({ kind: 'tell-parent' });
  const { failureWorkflow } = execution.compiled.definition;
  if (failureWorkflow?.trim() && workflow.status !== 'COMPLETED' && !ending.requested) {
    startFailureWorkflow(context, failureWorkflow);
  }
}
