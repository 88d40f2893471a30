/** JOIN: waits for the tasks that it names, and collects their outputs. It waits for a failed one's retries too. */

import { isEmptyObject } from '../../common/json.js';
import type { TaskContext } from '../decider/task-context.js';
import type { Execution } from '../model/execution.js';
import { isSuccessful, referenceOf, type TaskState } from '../model/state.js';
import type { TaskKind } from './task-kind.js';

/** How many of a list's references are known to be settled, so that a wide join does not look at them again. */
const settledCounts = new WeakMap<object, number>();

function joinOnOf({ input }: TaskState): unknown[] {
  return Array.isArray(input.joinOn) ? input.joinOn : [];
}

function settled(execution: Execution, join: TaskState, ref: unknown): TaskState | undefined {
  const task = execution.latest(String(ref));
  const isOfEarlierIteration = task?.loop !== undefined && task.loop === join.loop && task.iteration !== join.iteration;
  return task?.executed && !isOfEarlierIteration ? task : undefined;
}

/** The first reference that the join still waits for. */
export function awaitedBy(execution: Execution, join: TaskState): string | undefined {
  const joinOn = joinOnOf(join);
  let count = settledCounts.get(join) ?? 0;
  while (count < joinOn.length && settled(execution, join, joinOn[count])) count++;
  settledCounts.set(join, count);
  // A retry or a rerun can unsettle what was counted.
  const awaited = count < joinOn.length ? joinOn[count] : joinOn.find((ref) => !settled(execution, join, ref));
  return awaited === undefined ? undefined : String(awaited);
}

function conclude(context: TaskContext, join: TaskState): void {
  const joined = joinOnOf(join).flatMap((ref) => settled(context.execution, join, ref) ?? []);
  const firstFailed = joined.findIndex((task) => !isSuccessful(task));
  const withOutput = joined.slice(0, firstFailed + 1 || undefined).filter((task) => !isEmptyObject(task.output));
  const output = Object.fromEntries(withOutput.map((task) => [referenceOf(task), task.output]));
  const failed = joined.filter((task) => !isSuccessful(task));
  const optionalFailures = joined.filter((task) => task.status === 'COMPLETED_WITH_ERRORS' && task.step.task.optional);
  if (failed.length > 0) {
    context.finish(join, 'FAILED', { output, reason: failed.map((task) => task.reason ?? task.status).join(' ') });
  } else if (optionalFailures.length > 0) {
    const reason = `${optionalFailures.map(referenceOf).join(', ')} completed with errors`;
    context.finish(join, 'COMPLETED_WITH_ERRORS', { output, reason });
  } else context.finish(join, 'COMPLETED', { output });
}

export const join: TaskKind = {
  isControlFlow: true,
  inputFrom({ execution }, task, parameters) {
    const fork = execution.task(task.after);
    const joinOn = fork?.step.task.type === 'FORK_JOIN_DYNAMIC' ? fork.input.forkedTasks : task.step.task.joinOn;
    return { ...parameters, joinOn };
  },
  begin: (context, task) => context.progress(task),
  review(context, task) {
    if (awaitedBy(context.execution, task) !== undefined) return 0;
    conclude(context, task);
    return 1;
  },
};
