/** JOIN: waits for the tasks that it names, and collects their outputs. It waits for a failed one's retries too. */

import { isEmptyObject } from '../../common/json.js';
import type { Decider } from '../decider/decider.js';
import type { Run } from '../model/run.js';
import { isSuccessful, referenceOf, type TaskState } from '../model/state.js';
import type { TaskKind } from './task-kind.js';

/** How many of a list's references are known to be settled, so that a wide join does not look at them again. */
const settledCounts = new WeakMap<object, number>();

function joinOnOf({ input }: TaskState): unknown[] {
  return Array.isArray(input.joinOn) ? input.joinOn : [];
}

function settled(run: Run, join: TaskState, ref: unknown): TaskState | undefined {
  const task = run.latest(String(ref));
  const isOfEarlierPass = task?.loop !== undefined && task.loop === join.loop && task.iteration !== join.iteration;
  return task?.executed && !isOfEarlierPass ? task : undefined;
}

/** The first reference that the join still waits for. */
export function awaitedBy(run: Run, join: TaskState): string | undefined {
  const joinOn = joinOnOf(join);
  let count = settledCounts.get(join) ?? 0;
  while (count < joinOn.length && settled(run, join, joinOn[count])) count++;
  settledCounts.set(join, count);
  // A retry or a rerun can unsettle what was counted.
  const awaited = count < joinOn.length ? joinOn[count] : joinOn.find((ref) => !settled(run, join, ref));
  return awaited === undefined ? undefined : String(awaited);
}

function conclude(decider: Decider, join: TaskState): void {
  const joined = joinOnOf(join).flatMap((ref) => settled(decider.run, join, ref) ?? []);
  const firstFailed = joined.findIndex((task) => !isSuccessful(task));
  const withOutput = joined.slice(0, firstFailed + 1 || undefined).filter((task) => !isEmptyObject(task.output));
  const output = Object.fromEntries(withOutput.map((task) => [referenceOf(task), task.output]));
  const failed = joined.filter((task) => !isSuccessful(task));
  const excused = joined.filter((task) => task.status === 'COMPLETED_WITH_ERRORS' && task.step.task.optional);
  if (failed.length > 0) {
    decider.finish(join, 'FAILED', { output, reason: failed.map((task) => task.reason ?? task.status).join(' ') });
  } else if (excused.length > 0) {
    const reason = `${excused.map(referenceOf).join(', ')} completed with errors`;
    decider.finish(join, 'COMPLETED_WITH_ERRORS', { output, reason });
  } else decider.finish(join, 'COMPLETED', { output });
}

export const join: TaskKind = {
  steers: true,
  inputFrom({ run }, task, parameters) {
    const fork = run.task(task.after);
    const joinOn = fork?.step.task.type === 'FORK_JOIN_DYNAMIC' ? fork.input.forkedTasks : task.step.task.joinOn;
    return { ...parameters, joinOn };
  },
  begin: (decider, task) => decider.progress(task),
  review(decider, task) {
    if (awaitedBy(decider.run, task) !== undefined) return false;
    conclude(decider, task);
    return true;
  },
};
