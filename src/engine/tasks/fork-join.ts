/** FORK_JOIN: starts its branches, and the JOIN that follows it, together. */

import { Refusal } from '../../common/errors.js';
import type { Step } from '../model/compiled-definition.js';
import type { TaskState } from '../model/state.js';
import type { TaskKind } from './task-kind.js';

export function joinAfter({ step }: TaskState): Step {
  if (step.next?.task.type !== 'JOIN') throw new Refusal(400, `The fork ${step.ref} must be followed by a JOIN`);
  return step.next;
}

export const forkJoin: TaskKind = {
  isControlFlow: true,
  expands: true,
  begin(context, task) {
    const join = joinAfter(task);
    context.finish(task, 'COMPLETED');
    for (const branch of task.step.task.forkTasks) context.goTo(context.execution.compiled.firstOf(branch), task);
    context.goTo(join, task);
  },
};
