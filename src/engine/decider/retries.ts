/** Task retries. Each attempt is a new task, whose input is resolved again. */

import { SECOND } from '../../common/clock.js';
import { type TaskDef, taskDef } from '../../wire/definitions.js';
import type { TaskState } from '../model/state.js';
import { kindOf } from '../tasks/kinds.js';
import type { TaskContext } from './task-context.js';

/** Conductor's maximum. */
const LONGEST_DELAY_SECONDS = 2 ** 31 - 1;

const DEFAULTS = taskDef.parse({ name: 'default' });

/** `retry` counts from 1. */
export function retryDelaySeconds(definition: TaskDef, retry: number): number {
  const factors = {
    FIXED: 1,
    LINEAR_BACKOFF: definition.backoffScaleFactor * retry,
    EXPONENTIAL_BACKOFF: 2 ** Math.min(retry - 1, 31),
  };
  const delay = definition.retryDelaySeconds * factors[definition.retryLogic];
  return Math.min(delay, definition.maxRetryDelaySeconds || LONGEST_DELAY_SECONDS);
}

/** Spreads retries without a random source: the end of a workflow's id is random already. */
function jitter(workflowId: string, task: TaskState, { backoffJitterMs = 0 }: TaskDef): number {
  return ((Number.parseInt(workflowId.slice(-8), 16) || 0) + task.seq * 7919) % (backoffJitterMs + 1);
}

export function attemptAgain(context: TaskContext, task: TaskState, delay: number, firstScheduledTime?: number): void {
  const { loop, iteration, definition, seq: after } = task;
  context.execution.update(task, { retried: true, executed: true });
  const retryCount = (task.retryCount ?? 0) + 1;
  context.schedule(task.step, { loop, iteration, definition, after, retryCount, firstScheduledTime }, delay);
}

/** Returns false when the task has no retries left. */
export function retryAutomatically(context: TaskContext, task: TaskState): boolean {
  const { taskDefinition, retryCount: own } = task.step.task;
  const definition = taskDefinition ?? DEFAULTS;
  const retry = (task.retryCount ?? 0) + 1;
  const first = task.firstScheduledTime ?? task.scheduledTime;
  const isRetriable = (task.status === 'FAILED' || task.status === 'TIMED_OUT') && !kindOf(task).isControlFlow;
  const isOutOfTime =
    definition.totalTimeoutSeconds > 0 && context.now >= first + definition.totalTimeoutSeconds * SECOND;
  if (!isRetriable || isOutOfTime || retry > (own ?? taskDefinition?.retryCount ?? 0)) return false;
  const delay = retryDelaySeconds(definition, retry) * SECOND + jitter(context.execution.workflow.id, task, definition);
  attemptAgain(context, task, delay, first);
  return true;
}
