/** Delays, waits, leases and timeouts. Each follows from stored times alone, so any node can take them up. */

import { MINUTE, SECOND } from '../../common/clock.js';
import type { Run } from '../model/run.js';
import { isOpen, type TaskState } from '../model/state.js';
import { isForWorker, kindOf } from '../tasks/kinds.js';
import type { Decider } from './decider.js';

interface Timeout {
  at: number;
  setting: string;
  seconds: number;
  endsWorkflow: boolean;
}

/** With more pending tasks than this, a step only looks at the timers of those that it changed. */
const FEW_TASKS = 50;
/** Nobody plays a rehearsal for this long: it was started by another, or its node has died. */
const REHEARSAL_LIFE = MINUTE;

/** The earliest; of two at one instant, the one that the policy governs. */
function timeoutOf(task: TaskState): Timeout | undefined {
  const definition = task.step.task.taskDefinition;
  if (!definition) return undefined;
  let earliest: Timeout | undefined;
  const consider = (
    setting: string,
    seconds: number | undefined,
    since: number | undefined,
    endsWorkflow: boolean,
  ): void => {
    if (!seconds || since === undefined) return;
    const at = since + seconds * SECOND;
    if (!earliest || at < earliest.at) earliest = { at, setting, seconds, endsWorkflow };
  };
  if (definition.timeoutPolicy !== 'ALERT_ONLY') {
    const ends = definition.timeoutPolicy === 'TIME_OUT_WF';
    const pollableSince = task.status === 'SCHEDULED' && isForWorker(task) ? task.queuedAt : undefined;
    consider(
      'totalTimeoutSeconds',
      definition.totalTimeoutSeconds,
      task.firstScheduledTime ?? task.scheduledTime,
      ends,
    );
    consider('timeoutSeconds', definition.timeoutSeconds, task.startTime, ends);
    consider('pollTimeoutSeconds', definition.pollTimeoutSeconds, pollableSince, ends);
  }
  if (task.status === 'IN_PROGRESS' && kindOf(task).answerable) {
    consider('responseTimeoutSeconds', definition.responseTimeoutSeconds, task.updateTime, false);
  }
  return earliest;
}

function workflowDeadline({ workflow, blueprint }: Run): number {
  const { timeoutPolicy, timeoutSeconds } = blueprint.definition;
  if (timeoutPolicy !== 'TIME_OUT_WF' || timeoutSeconds === 0) return Number.POSITIVE_INFINITY;
  return (workflow.revivedTime ?? workflow.startTime) + timeoutSeconds * SECOND;
}

function rehearsalDeadline({ workflow }: Run): number {
  return workflow.rehearsal ? workflow.startTime + REHEARSAL_LIFE : Number.POSITIVE_INFINITY;
}

/** The store takes the tasks of a damaged workflow out of their queues. Once it can be read again, they go back. */
function isSetAside({ workflow }: Run, task: TaskState): boolean {
  return task.queuedAt !== undefined && task.queue === undefined && !workflow.rehearsal;
}

/** A paused workflow's tasks do not time out. */
function nextTimer(run: Run, task: TaskState): number {
  if (!isOpen(task)) return Number.POSITIVE_INFINITY;
  if (isSetAside(run, task)) return task.scheduledTime;
  const timeout = run.workflow.status === 'RUNNING' ? timeoutOf(task) : undefined;
  return Math.min(task.dueAt ?? Number.POSITIVE_INFINITY, timeout?.at ?? Number.POSITIVE_INFINITY);
}

/** When a changed run next needs attention. It may be too early, never too late. */
export function wakeTimeOf(run: Run, now: number): number | undefined {
  const { workflow, pending } = run;
  const { added, changed, retimed } = run.touch();
  if (workflow.endTime !== undefined) return undefined;
  if (workflow.interrupted) return now;
  const looksAtAll = retimed || pending.size <= FEW_TASKS;
  let earliest = Math.min(
    workflowDeadline(run),
    rehearsalDeadline(run),
    looksAtAll ? Number.POSITIVE_INFINITY : (workflow.wakeAt ?? Number.POSITIVE_INFINITY),
  );
  for (const tasks of looksAtAll ? [pending] : [added, changed]) {
    for (const task of tasks) earliest = Math.min(earliest, nextTimer(run, task));
  }
  return Number.isFinite(earliest) ? earliest : undefined;
}

function elapse(decider: Decider, task: TaskState): void {
  decider.run.update(task, { dueAt: undefined });
  if (task.awaits) decider.requestJob(task, task.awaits);
  else if (task.status === 'SCHEDULED') decider.begin(task);
  else kindOf(task).elapse?.(decider, task);
}

/** Times a task out if that is due, and comes before the end of its wait. */
export function checkTimeout(decider: Decider, task: TaskState): void {
  const timeout = decider.run.workflow.status === 'RUNNING' && isOpen(task) ? timeoutOf(task) : undefined;
  if (
    !timeout ||
    timeout.at > decider.now ||
    (kindOf(task).elapse && timeout.at >= (task.dueAt ?? Number.POSITIVE_INFINITY))
  )
    return;
  const reason = `The task timed out: ${timeout.setting} is ${timeout.seconds}`;
  decider.finish(task, 'TIMED_OUT', { reason });
  if (timeout.endsWorkflow) decider.end({ status: 'TIMED_OUT', reason, culprit: task });
}

export function fireTimers(decider: Decider): void {
  const { run, now } = decider;
  if (run.workflow.endTime !== undefined) return;
  run.touch().retimed = true;
  if (rehearsalDeadline(run) <= now) {
    decider.end({ status: 'TERMINATED', reason: 'The test has ended', requested: true });
    return;
  }
  if (workflowDeadline(run) <= now) {
    const reason = `The workflow timed out: timeoutSeconds is ${run.blueprint.definition.timeoutSeconds}`;
    decider.end({ status: 'TIMED_OUT', reason });
    return;
  }
  for (const task of [...run.pending]) {
    if (isSetAside(run, task)) elapse(decider, task);
    checkTimeout(decider, task);
    if (task.dueAt !== undefined && task.dueAt <= now) elapse(decider, task);
  }
}
