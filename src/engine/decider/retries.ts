/** Further attempts at a task. Each is a new task, whose input is resolved anew. */

import { SECOND } from '../../common/clock.js';
import { type TaskDef, taskDef } from '../../wire/definitions.js';
import type { TaskState } from '../model/state.js';
import { kindOf } from '../tasks/kinds.js';
import type { Decider } from './decider.js';

/** Conductor's own ceiling. */
const LONGEST_DELAY_SECONDS = 2 ** 31 - 1;

const DEFAULTS = taskDef.parse({ name: 'default' });

/** Before the retry of that number, which counts from 1. */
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

export function attemptAgain(decider: Decider, task: TaskState, delay: number, firstScheduledTime?: number): void {
  const { loop, iteration, definition, seq: after } = task;
  decider.run.update(task, { retried: true, executed: true });
  const retryCount = (task.retryCount ?? 0) + 1;
  decider.schedule(task.step, { loop, iteration, definition, after, retryCount, firstScheduledTime }, delay);
}

/** Says whether the task had a retry left. */
export function retryAutomatically(decider: Decider, task: TaskState): boolean {
  const { taskDefinition, retryCount: own } = task.step.task;
  const definition = taskDefinition ?? DEFAULTS;
  const retry = (task.retryCount ?? 0) + 1;
  const first = task.firstScheduledTime ?? task.scheduledTime;
  const isRetriable = (task.status === 'FAILED' || task.status === 'TIMED_OUT') && !kindOf(task).steers;
  const isOutOfTime =
    definition.totalTimeoutSeconds > 0 && decider.now >= first + definition.totalTimeoutSeconds * SECOND;
  if (!isRetriable || isOutOfTime || retry > (own ?? taskDefinition?.retryCount ?? 0)) return false;
  const delay = retryDelaySeconds(definition, retry) * SECOND + jitter(decider.run.workflow.id, task, definition);
  attemptAgain(decider, task, delay, first);
  return true;
}
