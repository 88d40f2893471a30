/** Delays, waits, leases and timeouts. All are computed from stored times, so any node can fire them. */

import { MINUTE, SECOND } from '../../common/clock.js';
import type { Execution } from '../model/execution.js';
import { isOpen, type TaskState } from '../model/state.js';
import { isForWorker, kindOf } from '../tasks/kinds.js';
import { waitsUntil } from '../wait-time.js';
import type { Decider } from './decider.js';

interface Timeout {
  at: number;
  setting: string;
  seconds: number;
  endsWorkflow: boolean;
}

/** With more pending tasks than this, a step only looks at the timers of those that it changed. */
const FEW_TASKS = 50;
/** A test run older than this is abandoned: it was started by another test run, or its node died. */
const TEST_LIFETIME = MINUTE;
/** A time that is further ahead than this was stored while the clock was wrong. */
export const FAR_AHEAD = 10 * MINUTE;

/** The task's earliest timeout. On a tie, one that follows `timeoutPolicy` wins. */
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
  if (task.status === 'IN_PROGRESS' && kindOf(task).hasResponseTimeout) {
    consider('responseTimeoutSeconds', definition.responseTimeoutSeconds, task.updateTime, false);
  }
  return earliest;
}

function workflowDeadline({ workflow, compiled }: Execution): number {
  const { timeoutPolicy, timeoutSeconds } = compiled.definition;
  if (timeoutPolicy !== 'TIME_OUT_WF' || timeoutSeconds === 0) return Number.POSITIVE_INFINITY;
  return (workflow.revivedTime ?? workflow.startTime) + timeoutSeconds * SECOND;
}

function testDeadline({ workflow }: Execution): number {
  return workflow.isTest ? workflow.startTime + TEST_LIFETIME : Number.POSITIVE_INFINITY;
}

/** Quarantine removes a damaged workflow's tasks from their queues. They are queued again once it is readable. */
function isQuarantined({ workflow }: Execution, task: TaskState): boolean {
  return task.queuedAt !== undefined && task.queue === undefined && !workflow.isTest;
}

/** A paused workflow's tasks do not time out. */
function nextTimer(execution: Execution, task: TaskState): number {
  if (!isOpen(task)) return Number.POSITIVE_INFINITY;
  if (isQuarantined(execution, task)) return task.scheduledTime;
  const timeout = execution.workflow.status === 'RUNNING' ? timeoutOf(task) : undefined;
  return Math.min(task.dueAt ?? Number.POSITIVE_INFINITY, timeout?.at ?? Number.POSITIVE_INFINITY);
}

/** When a changed workflow's next timer is due. The result may be early, but never late. */
export function wakeTimeOf(execution: Execution, now: number): number | undefined {
  const { workflow, pending } = execution;
  const { added, changed, retimed } = execution.touch();
  if (workflow.endTime !== undefined) return undefined;
  if (workflow.interrupted) return now;
  const looksAtAll = retimed || pending.size <= FEW_TASKS;
  let earliest = Math.min(
    workflowDeadline(execution),
    testDeadline(execution),
    looksAtAll ? Number.POSITIVE_INFINITY : (workflow.wakeAt ?? Number.POSITIVE_INFINITY),
  );
  for (const tasks of looksAtAll ? [pending] : [added, changed]) {
    for (const task of tasks) earliest = Math.min(earliest, nextTimer(execution, task));
  }
  return Number.isFinite(earliest) ? earliest : undefined;
}

function elapse(decider: Decider, task: TaskState): void {
  decider.execution.update(task, { dueAt: undefined });
  if (task.awaits) decider.requestJob(task, task.awaits);
  else if (task.status === 'SCHEDULED') decider.begin(task);
  else kindOf(task).elapse?.(decider, task);
}

/** Times a task out if that is due, and comes before the end of its wait. */
export function checkTimeout(decider: Decider, task: TaskState): void {
  const timeout = decider.execution.workflow.status === 'RUNNING' && isOpen(task) ? timeoutOf(task) : undefined;
  if (
    !timeout ||
    timeout.at > decider.now ||
    (kindOf(task).elapse && timeout.at >= (task.dueAt ?? Number.POSITIVE_INFINITY))
  )
    return;
  const reason = `The task timed out: ${timeout.setting} is ${timeout.seconds}`;
  decider.finish(task, 'TIMED_OUT', { reason });
  if (timeout.endsWorkflow) decider.end({ status: 'TIMED_OUT', reason, failedTask: task });
}

/** Each timer keeps the time that it had left at the workflow's last change. A WAIT for a date keeps its date. */
function moveTimersBack({ execution, now }: Decider): void {
  const { workflow } = execution;
  const ahead = workflow.updateTime - now;
  const back = (time: number | undefined): number | undefined => (time && time > now ? time - ahead : time);
  const began = workflow.revivedTime ?? workflow.startTime;
  if (began > now && Number.isFinite(workflowDeadline(execution))) workflow.revivedTime = back(began);
  for (const task of [...execution.pending]) {
    const { dueAt, updateTime, scheduledTime } = task;
    if ((updateTime ?? scheduledTime) <= now) continue;
    execution.update(task, {
      dueAt: task.step.task.type === 'WAIT' && waitsUntil(task.input) ? dueAt : back(dueAt),
      scheduledTime: back(scheduledTime),
      firstScheduledTime: back(task.firstScheduledTime),
      queuedAt: back(task.queuedAt),
      startTime: back(task.startTime),
      updateTime: back(updateTime),
    });
  }
}

export function fireTimers(decider: Decider): void {
  const { execution, now } = decider;
  if (execution.workflow.endTime !== undefined) return;
  execution.touch().retimed = true;
  if (execution.workflow.updateTime > now + FAR_AHEAD) moveTimersBack(decider);
  if (testDeadline(execution) <= now) {
    decider.end({ status: 'TERMINATED', reason: 'The test has ended', requested: true });
    return;
  }
  if (workflowDeadline(execution) <= now) {
    const reason = `The workflow timed out: timeoutSeconds is ${execution.compiled.definition.timeoutSeconds}`;
    decider.end({ status: 'TIMED_OUT', reason });
    return;
  }
  for (const task of [...execution.pending]) {
    if (isQuarantined(execution, task)) elapse(decider, task);
    checkTimeout(decider, task);
    if (task.dueAt !== undefined && task.dueAt <= now) elapse(decider, task);
  }
}
