/** Brings an ended workflow back: retry, restart and rerun. Each refuses before it changes anything. */

import { Conflict } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import { type Blueprint, isFork } from '../model/blueprint.js';
import type { Run } from '../model/run.js';
import { isUnsuccessful, type TaskState } from '../model/state.js';
import { positionOf } from '../tasks/loop-items.js';
import { wrongStatus } from './control.js';
import type { Decider } from './decider.js';
import { attemptAgain } from './retries.js';

const REOPENED = { status: 'IN_PROGRESS', executed: undefined, endTime: undefined, reason: undefined } as const;

export function checkEnded(run: Run, act: string): void {
  if (run.workflow.endTime === undefined) throw wrongStatus(run, act);
}

export function retriableTasks(run: Run): TaskState[] {
  return [...run.tasks.values()].filter((task) => isUnsuccessful(task) && !task.retried);
}

function setRunning({ run, now }: Decider): void {
  run.touch().retimed = true;
  run.touch().endedOrRevived = true;
  Object.assign(run.workflow, {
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

/** Without it, a loop or a join would take the missing step for done. A rerun may have discarded what led to it. */
function scheduleUnscheduled(decider: Decider): void {
  const { run } = decider;
  const { unscheduled } = run.workflow;
  run.workflow.unscheduled = undefined;
  const cause = run.task(unscheduled?.after);
  if (!unscheduled || !cause) return;
  const isStillDue = cause.seq === unscheduled.loop ? cause.pass === unscheduled.iteration : cause.executed;
  if (isStillDue) decider.goTo(run.blueprint.step(unscheduled.ref), cause, unscheduled);
}

/** Joins and loops go on where they were; whatever else failed or was cancelled gets one more attempt. */
function takeUpUnfinished(decider: Decider): void {
  const { run } = decider;
  for (const task of [...run.tasks.values()]) {
    const { type } = task.step.task;
    if (type === 'TERMINATE' && task.status === 'COMPLETED') run.update(task, { executed: undefined });
    if (!isUnsuccessful(task) || task.retried) continue;
    if ((type === 'JOIN' || type === 'DO_WHILE') && task.startTime !== undefined) run.update(task, REOPENED);
    else attemptAgain(decider, task, 0);
  }
  scheduleUnscheduled(decider);
}

export function retry(decider: Decider): void {
  const { run } = decider;
  if (run.workflow.status === 'COMPLETED') throw wrongStatus(run, 'retried');
  if (run.workflow.status !== 'TIMED_OUT' && retriableTasks(run).length === 0) {
    throw new Conflict(`Workflow ${run.workflow.id} has no failed or cancelled task to retry; restart it instead`);
  }
  setRunning(decider);
  takeUpUnfinished(decider);
}

/** Discards the tasks. Variables keep their values, as in Conductor. */
export function restart(decider: Decider, blueprint: Blueprint): void {
  const { run, now } = decider;
  setRunning(decider);
  run.remove([...run.tasks.values()]);
  run.blueprint = blueprint;
  Object.assign(run.workflow, { version: blueprint.definition.version, startTime: now, revivedTime: undefined });
  run.workflow.unscheduled = undefined;
  run.rewrite();
}

/** A parent follows its revived child, unless it has gone on without it. Says whether it did. */
export function followRevivedChild(decider: Decider, task: TaskState | undefined, childId: string): boolean {
  if (task?.childId !== childId || task.retried || (task.step.task.optional && task.executed)) return false;
  // The task's timeouts count from now, or those that have passed meanwhile would end it at once.
  const times = { startTime: decider.now, firstScheduledTime: decider.now };
  decider.run.update(task, { ...REOPENED, ...times, output: { subWorkflowId: childId } });
  if (decider.run.workflow.endTime === undefined) return true;
  setRunning(decider);
  takeUpUnfinished(decider);
  return true;
}

/** The joins and loops that wait for a task; for a loop, with the iteration that holds the task. */
function watchersAround(run: Run, task: TaskState): Map<TaskState, number | undefined> {
  const watchers = new Map<TaskState, number | undefined>();
  for (let inner = task, loop = run.task(task.loop); loop; inner = loop, loop = run.task(loop.loop)) {
    watchers.set(loop, inner.iteration);
  }
  const forks = new Set<number | undefined>();
  for (let later = task, cause = run.task(task.after); cause; later = cause, cause = run.task(cause.after)) {
    if (isFork(cause.step) && later.step !== cause.step.next) forks.add(cause.seq);
  }
  for (const other of run.tasks.values()) {
    const isJoinOfFork = forks.has(other.after) && other.step === run.task(other.after)?.step.next;
    if (isJoinOfFork) watchers.set(other, undefined);
  }
  return watchers;
}

/** Everything that a task led to, directly or through the joins and loops around it. */
function consequencesOf(run: Run, from: TaskState, watchers: Map<TaskState, number | undefined>): TaskState[] {
  const found = new Map<number | undefined, TaskState>();
  for (const task of run.tasks.values()) {
    const cause = run.task(task.after);
    const pass = cause && watchers.get(cause);
    const isKeptPass = pass !== undefined && task.loop === cause?.seq && (task.iteration ?? 0) <= pass;
    if (cause && (cause === from || found.has(cause.seq) || (watchers.has(cause) && !isKeptPass)))
      found.set(task.seq, task);
  }
  return [...found.values()];
}

/** Runs a task again, and all that followed from it. Other branches keep what they have done. */
export function rerunFrom(decider: Decider, from: TaskState, parameters: JsonObject | undefined): void {
  const { run, now } = decider;
  const watchers = watchersAround(run, from);
  setRunning(decider);
  run.remove(consequencesOf(run, from, watchers));
  for (const [watcher, pass] of watchers) {
    const output = pass ? positionOf(run, watcher, pass) : {};
    if (run.tasks.has(watcher.seq)) run.update(watcher, { ...REOPENED, pass, output });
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
    status: 'SCHEDULED',
    scheduledTime: now,
    input: {},
    output: {},
  };
  decider.prepare(fresh, () => run.replace(from, fresh), 0, parameters ? { parameters } : { input: from.input });
  for (const task of run.tasks.values()) if (task.executed) run.recordInLoop(task);
  takeUpUnfinished(decider);
}
