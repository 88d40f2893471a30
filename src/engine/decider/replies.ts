/** Claiming a task and reporting its result, for both workers and the engine's own jobs. */

import { SECOND } from '../../common/clock.js';
import type { JsonObject } from '../../common/json.js';
import type { ReportedStatus } from '../../wire/task-requests.js';
import { isOpen, type TaskState } from '../model/state.js';
import { isForWorker, kindOf } from '../tasks/kinds.js';
import type { JobResult } from '../tasks/task-kind.js';
import type { Decider } from './decider.js';
import { limitsOf } from './limits.js';

export interface Report {
  status: ReportedStatus;
  output: JsonObject;
  reason?: string;
  workerId?: string;
  callbackAfterSeconds?: number;
}

/** A job comes with a lease, after which it is queued again; a worker's task has its response timeout instead. */
export function claim(decider: Decider, task: TaskState, workerId: string | undefined, lease?: number): void {
  const limits = limitsOf(task);
  decider.progress(task, {
    queue: undefined,
    queuedAt: undefined,
    dueAt: lease === undefined ? undefined : decider.now + lease,
    countedAs: limits?.concurrent ? limits.name : undefined,
    pollCount: (task.pollCount ?? 0) + 1,
    callbackAfter: undefined,
    workerId,
  });
}

export function acceptJobResult(decider: Decider, task: TaskState, result: JobResult): void {
  decider.execution.update(task, {
    awaits: undefined,
    queue: undefined,
    queuedAt: undefined,
    dueAt: undefined,
    countedAs: undefined,
  });
  decider.guard(task, () => kindOf(task).job?.accept(decider, task, result));
}

/** A report on a task that has ended is ignored. */
export function acceptReport(decider: Decider, task: TaskState, report: Report): void {
  if (!isOpen(task)) return;
  const { status, output, reason, workerId = task.workerId, callbackAfterSeconds = 0 } = report;
  if (status !== 'IN_PROGRESS') {
    decider.finish(task, status, { output, reason, workerId });
    return;
  }
  if (!isForWorker(task)) {
    // A loop's or join's output is computed by the engine, so a report must not replace it. The status is left alone.
    const patch = kindOf(task).isControlFlow ? {} : { output };
    decider.execution.update(task, { ...patch, updateTime: decider.now });
    return;
  }
  decider.execution.update(task, {
    status: 'SCHEDULED',
    output,
    workerId,
    updateTime: decider.now,
    callbackAfter: callbackAfterSeconds,
    dueAt: callbackAfterSeconds > 0 ? decider.now + callbackAfterSeconds * SECOND : undefined,
    queue: undefined,
    queuedAt: undefined,
    countedAs: undefined,
  });
  if (callbackAfterSeconds === 0) decider.begin(task);
}
