/** How a workflow ends: its status and output, what is cancelled with it, and who is told. */

import { Refusal } from '../../common/errors.js';
import { isEmptyObject, type JsonObject } from '../../common/json.js';
import { parseInput } from '../../wire/fields.js';
import { type FinalStatus, startWorkflowRequest } from '../../wire/start-request.js';
import { isSwitch } from '../model/blueprint.js';
import { taskIdOf } from '../model/ids.js';
import type { Run } from '../model/run.js';
import { isOpen, isUnsuccessful, referenceOf, type TaskState } from '../model/state.js';
import { definitionNameOf } from '../model/task-types.js';
import { workflowView } from '../model/views.js';
import type { Decider } from './decider.js';
import { resolve } from './inputs.js';

export interface Ending {
  status: FinalStatus;
  reason?: string;
  /** Stands in for the definition's. */
  output?: JsonObject;
  culprit?: TaskState;
  /** Somebody asked for it, which is no failure to answer with the `failureWorkflow`. */
  requested?: boolean;
}

/** A failure workflow is given the failed one without its tasks when they are more, or heavier, than this. */
const MAX_TASKS_HANDED_ON = 1000;
const MAX_WEIGHT_HANDED_ON = 10_000_000;

const STATUS_AFTER: Partial<Record<TaskState['status'], FinalStatus>> = {
  CANCELED: 'TERMINATED',
  TIMED_OUT: 'TIMED_OUT',
};

/** After a task that failed for good, or else after the last step, when only a permissive task can have failed. */
export function endingAfter(run: Run, failed?: TaskState): Ending {
  const culprit = failed ?? findTask(run, (task) => isUnsuccessful(task) && !task.retried && task.step.task.permissive);
  if (!culprit) return { status: 'COMPLETED' };
  const status = (failed && STATUS_AFTER[failed.status]) ?? 'FAILED';
  const taskId = taskIdOf(run.workflow.id, culprit.seq);
  return {
    status,
    culprit,
    reason: `Task ${taskId} failed with status: ${status} and reason: '${culprit.reason ?? null}'`,
  };
}

function findTask(run: Run, matches: (task: TaskState) => boolean): TaskState | undefined {
  for (const task of run.tasks.values()) if (matches(task)) return task;
  return undefined;
}

/** Conductor schedules a case's first task together with its SWITCH, which decides what counts as the last task. */
function placeOf(run: Run, task: TaskState): number {
  const cause = run.task(task.after);
  return cause && isSwitch(cause.step) && task.step.owner === cause.step ? placeOf(run, cause) : task.seq;
}

function outputOf(run: Run): JsonObject {
  const { outputParameters } = run.blueprint.definition;
  if (!isEmptyObject(outputParameters)) return resolve(run, outputParameters);
  let last: TaskState | undefined;
  for (const task of run.tasks.values()) if (!last || placeOf(run, task) >= placeOf(run, last)) last = task;
  return last?.output ?? {};
}

function setOutput(run: Run, ending: Ending): void {
  try {
    run.workflow.output = ending.output ?? outputOf(run);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (ending.status !== 'COMPLETED') return;
    Object.assign(run.workflow, { status: 'FAILED', reason: `outputParameters: ${error.message}` });
  }
}

function noteFailedTasks({ workflow, tasks }: Run): void {
  const failed: TaskState[] = [];
  for (const task of tasks.values()) if (task.status.startsWith('FAILED')) failed.push(task);
  if (failed.length === 0) return;
  workflow.failedRefs = [...new Set(failed.map(referenceOf))];
  workflow.failedNames = [...new Set(failed.map(definitionNameOf))];
}

function cancelOpenTasks(decider: Decider): void {
  const { workflow, pending } = decider.run;
  for (const task of pending) {
    if (!isOpen(task)) continue;
    decider.finish(task, 'CANCELED', { executed: true });
    const reason = `The parent workflow is ${workflow.status}${workflow.reason ? `: ${workflow.reason}` : ''}`;
    if (task.childId) decider.effects.push({ kind: 'terminate', workflowId: task.childId, reason });
  }
}

function startFailureWorkflow({ run, effects }: Decider, template: string): void {
  const { workflow, blueprint } = run;
  const resume = (outcome: string | Refusal): void => {
    const said = outcome instanceof Refusal ? `${template} could not be started: ${outcome.message}` : outcome;
    workflow.output = { ...workflow.output, 'conductor.failure_workflow': said };
  };
  try {
    const { name } = resolve(run, { name: template });
    if (name === null) return;
    const view = workflowView(run);
    const isTooLarge = run.tasks.size > MAX_TASKS_HANDED_ON || run.weight > MAX_WEIGHT_HANDED_ON;
    const input = {
      ...workflow.input,
      workflowId: workflow.id,
      reason: workflow.reason ?? null,
      failureStatus: workflow.status,
      ...(view.failedTaskId && { failureTaskId: view.failedTaskId }),
      failedWorkflow: isTooLarge ? { ...view, tasks: [] } : view,
    };
    const { correlationId, taskToDomain } = workflow;
    const given = { name, version: blueprint.definition.failureWorkflowVersion, input, correlationId, taskToDomain };
    effects.push({ kind: 'start', role: 'failure-workflow', request: parseInput(startWorkflowRequest, given), resume });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    resume(error);
  }
}

export function endWorkflow(decider: Decider, ending: Ending): void {
  const { run, now } = decider;
  const { workflow } = run;
  run.touch().endedOrRevived = true;
  // As in Conductor, the output of a workflow that completes is resolved while it still runs.
  if (ending.status !== 'COMPLETED') workflow.status = ending.status;
  workflow.reason = ending.reason;
  setOutput(run, ending);
  if (workflow.status === 'RUNNING') workflow.status = ending.status;
  workflow.endTime = now;
  workflow.failedSeq = ending.culprit?.seq;
  noteFailedTasks(run);
  cancelOpenTasks(decider);
  if (workflow.parentId) decider.effects.push({ kind: 'tell-parent' });
  const { failureWorkflow } = run.blueprint.definition;
  if (failureWorkflow?.trim() && workflow.status !== 'COMPLETED' && !ending.requested) {
    startFailureWorkflow(decider, failureWorkflow);
  }
}
