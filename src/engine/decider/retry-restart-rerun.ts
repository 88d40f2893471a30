/** Retry, restart and rerun of an ended workflow. Each validates before it changes anything. */

import { Conflict } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import { type CompiledDefinition, isFork } from '../model/compiled-definition.js';
import type { Execution } from '../model/execution.js';
import { isUnsuccessful, isWatcher, type TaskState } from '../model/state.js';
import { positionOf } from '../tasks/loop-items.js';
import { wrongStatus } from './control.js';
import type { Decider } from './decider.js';
import { attemptAgain } from './retries.js';

const REOPENED = { status: 'IN_PROGRESS', executed: undefined, endTime: undefined, reason: undefined } as const;

export function checkEnded(execution: Execution, act: string): void {
  if (execution.workflow.endTime === undefined) throw wrongStatus(execution, act);
}

export function retriableTasks(execution: Execution): TaskState[] {
  return [...execution.tasks.values()].filter((task) => isUnsuccessful(task) && !task.retried);
}

function setRunning({ execution, now }: Decider): void {
  execution.touch().retimed = true;
  execution.touch().endedOrRevived = true;
  Object.assign(execution.workflow, {
    status: 'RUNNING',
    revivedTime: now,
    endTime: undefined,
    output: undefined,
    reason: undefined,
    failedSeq: undefined,
    failedRefs: undefined,
    failedNames: undefined,
  });
}

/**
 * Schedules the step that could not be scheduled before, or a loop or join would treat it as done. A rerun may have
 * removed its predecessor.
 */
function scheduleUnscheduled(decider: Decider): void {
  const { execution } = decider;
  const { unscheduled } = execution.workflow;
  execution.workflow.unscheduled = undefined;
  const cause = execution.task(unscheduled?.after);
  if (!unscheduled || !cause) return;
  const isStillDue = cause.seq === unscheduled.loop ? cause.currentIteration === unscheduled.iteration : cause.executed;
  if (isStillDue) decider.goTo(execution.compiled.step(unscheduled.ref), cause, unscheduled);
}

/** Reopens joins, loops and partly started forks. Every other failed or cancelled task gets one more attempt. */
function resumeUnfinished(decider: Decider): void {
  const { execution } = decider;
  for (const task of [...execution.tasks.values()]) {
    const { type } = task.step.task;
    if (type === 'TERMINATE' && task.status === 'COMPLETED') execution.update(task, { executed: undefined });
    if (!isUnsuccessful(task) || task.retried) continue;
    if (isWatcher(task) && task.startTime !== undefined) execution.update(task, REOPENED);
    else attemptAgain(decider, task, 0);
  }
  scheduleUnscheduled(decider);
}

export function retry(decider: Decider): void {
  const { execution } = decider;
  if (execution.workflow.status === 'COMPLETED') throw wrongStatus(execution, 'retried');
  if (execution.workflow.status !== 'TIMED_OUT' && retriableTasks(execution).length === 0) {
    throw new Conflict(
      `Workflow ${execution.workflow.id} has no failed or cancelled task to retry; restart it instead`,
    );
  }
  setRunning(decider);
  resumeUnfinished(decider);
}

/** Discards the tasks. Variables keep their values, as in Conductor. */
export function restart(decider: Decider, compiled: CompiledDefinition): void {
  const { execution, now } = decider;
  setRunning(decider);
  execution.remove([...execution.tasks.values()]);
  execution.compiled = compiled;
  Object.assign(execution.workflow, { version: compiled.definition.version, startTime: now, revivedTime: undefined });
  execution.workflow.unscheduled = undefined;
  execution.rewrite();
}

/**
 * Reopens the parent's SUB_WORKFLOW task after its child is retried. Returns false if the parent has already moved on.
 */
export function followRevivedChild(decider: Decider, task: TaskState | undefined, childId: string): boolean {
  if (task?.childId !== childId || task.retried || (task.step.task.optional && task.executed)) return false;
  // The task's timeouts count from now, or those that have passed meanwhile would end it at once.
  const times = { startTime: decider.now, firstScheduledTime: decider.now };
  decider.execution.update(task, { ...REOPENED, ...times, output: { subWorkflowId: childId } });
  if (decider.execution.workflow.endTime === undefined) return true;
  setRunning(decider);
  resumeUnfinished(decider);
  return true;
}

/** The joins and loops that wait for a task; for a loop, with the iteration that holds the task. */
function watchersAround(execution: Execution, task: TaskState): Map<TaskState, number | undefined> {
  const watchers = new Map<TaskState, number | undefined>();
  for (let inner = task, loop = execution.task(task.loop); loop; inner = loop, loop = execution.task(loop.loop)) {
    watchers.set(loop, inner.iteration);
  }
  const forks = new Set<number | undefined>();
  for (
    let later = task, cause = execution.task(task.after);
    cause;
    later = cause, cause = execution.task(cause.after)
  ) {
    if (isFork(cause.step) && later.step !== cause.step.next) forks.add(cause.seq);
  }
  for (const other of execution.tasks.values()) {
    const isJoinOfFork = forks.has(other.after) && other.step === execution.task(other.after)?.step.next;
    if (isJoinOfFork) watchers.set(other, undefined);
  }
  return watchers;
}

/** Everything that a task led to, directly or through the joins and loops around it. */
function consequencesOf(
  execution: Execution,
  from: TaskState,
  watchers: Map<TaskState, number | undefined>,
): TaskState[] {
  const found = new Map<number | undefined, TaskState>();
  for (const task of execution.tasks.values()) {
    const cause = execution.task(task.after);
    const currentIteration = cause && watchers.get(cause);
    const isKeptIteration =
      currentIteration !== undefined && task.loop === cause?.seq && (task.iteration ?? 0) <= currentIteration;
    if (cause && (cause === from || found.has(cause.seq) || (watchers.has(cause) && !isKeptIteration)))
      found.set(task.seq, task);
  }
  return [...found.values()];
}

/** Runs a task again, and all that followed from it. Other branches keep what they have done. */
export function rerunFrom(decider: Decider, from: TaskState, parameters: JsonObject | undefined): void {
  const { execution, now } = decider;
  const watchers = watchersAround(execution, from);
  setRunning(decider);
  execution.remove(consequencesOf(execution, from, watchers));
  for (const [watcher, currentIteration] of watchers) {
    const output = currentIteration ? positionOf(execution, watcher, currentIteration) : {};
    if (execution.tasks.has(watcher.seq)) execution.update(watcher, { ...REOPENED, currentIteration, output });
  }
  const { seq, step, loop, iteration, after, retryCount, definition } = from;
  const fresh: TaskState = {
    seq,
    step,
    loop,
    iteration,
    after,
    retryCount,
    definition,
    secretRefs: parameters ? undefined : from.secretRefs,
    status: 'SCHEDULED',
    scheduledTime: now,
    input: {},
    output: {},
  };
  decider.prepare(fresh, () => execution.replace(from, fresh), 0, parameters ? { parameters } : { input: from.input });
  for (const task of execution.tasks.values()) if (task.executed) execution.recordInLoop(task);
  resumeUnfinished(decider);
}
