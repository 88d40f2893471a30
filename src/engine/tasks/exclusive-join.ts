/** EXCLUSIVE_JOIN: takes the output of the first task in `joinOn` that ran, or else in `defaultExclusiveJoinTask`. */

import type { Execution } from '../model/execution.js';
import { isSuccessful, type TaskState } from '../model/state.js';
import type { TaskKind } from './task-kind.js';

function firstThatRan(execution: Execution, join: TaskState, refs: unknown): TaskState | undefined {
  return (Array.isArray(refs) ? refs : [])
    .map((ref) => execution.latest(String(ref)))
    .find((task) => {
      const isOfEarlierIteration = task?.loop === join.loop && task?.iteration !== join.iteration;
      return task && task.status !== 'SKIPPED' && !isOfEarlierIteration;
    });
}

export const exclusiveJoin: TaskKind = {
  isControlFlow: true,
  inputFrom: (_, { step: { task } }) => ({
    joinOn: task.joinOn,
    defaultExclusiveJoinTask: task.defaultExclusiveJoinTask ?? [],
  }),
  begin: (context, task) => context.progress(task),
  review(context, join) {
    const task = [join.input.joinOn, join.input.defaultExclusiveJoinTask]
      .map((refs) => firstThatRan(context.execution, join, refs))
      .find((candidate) => candidate?.executed);
    if (!task) return 0;
    if (isSuccessful(task)) context.finish(join, 'COMPLETED', { output: task.output });
    else context.finish(join, 'FAILED', { reason: task.reason });
    return 1;
  },
};
