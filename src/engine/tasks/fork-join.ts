/** FORK_JOIN: starts its branches, and the JOIN that follows it, together. */

import { Refusal } from '../../errors.js';
import type { Decider } from '../decider/decider.js';
import type { Step } from '../model/blueprint.js';
import type { TaskState } from '../model/state.js';
import type { TaskKind } from './task-kind.js';

export function joinAfter({ step }: TaskState): Step {
  if (step.next?.task.type !== 'JOIN') throw new Refusal(400, `The fork ${step.ref} must be followed by a JOIN`);
  return step.next;
}

/** A fork that worked has scheduled its JOIN already. One that failed, and is optional, leaves nothing to join. */
export function followFork(decider: Decider, task: TaskState): void {
  const { next } = task.step;
  if (task.status !== 'COMPLETED') decider.goTo(next?.task.type === 'JOIN' ? next.next : next, task);
}

export const forkJoin: TaskKind = {
  steers: true,
  begin(decider, task) {
    const join = joinAfter(task);
    decider.finish(task, 'COMPLETED');
    for (const branch of task.step.task.forkTasks) decider.goTo(decider.run.blueprint.firstOf(branch), task);
    decider.goTo(join, task);
  },
  followUp: followFork,
};
