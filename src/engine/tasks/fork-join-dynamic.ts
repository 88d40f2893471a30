/** FORK_JOIN_DYNAMIC: starts the tasks that its input lists, and a JOIN on all of them. */

import { Refusal } from '../../common/errors.js';
import type { WorkflowTask } from '../../wire/definitions.js';
import type { Execution } from '../model/execution.js';
import type { TaskState } from '../model/state.js';
import { checkRunnable, holdsOtherTasks } from '../model/task-types.js';
import { joinAfter } from './fork-join.js';
import { forkedTasks } from './forked-tasks.js';
import type { TaskKind } from './task-kind.js';

function isFirstFork(execution: Execution, fork: TaskState): boolean {
  for (const task of execution.tasks.values()) {
    if (task.step.task.type === 'FORK_JOIN_DYNAMIC' && !task.retried) return task === fork;
  }
  return true;
}

function checkForkable(execution: Execution, fork: TaskState, tasks: readonly WorkflowTask[]): void {
  const refs = new Set<string>();
  for (const task of tasks) {
    const { taskReferenceName: ref, type } = task;
    checkRunnable(task);
    if (holdsOtherTasks(type))
      throw new Refusal(400, `A dynamic fork cannot start ${ref}, a ${type}; use a SUB_WORKFLOW`);
    const earlier = execution.latest(ref);
    const isTaken = earlier !== undefined && earlier.loop === fork.loop && earlier.iteration === fork.iteration;
    if (isTaken || refs.has(ref) || execution.compiled.step(ref))
      throw new Refusal(400, `The reference ${ref} is used twice`);
    refs.add(ref);
  }
}

export const forkJoinDynamic: TaskKind = {
  isControlFlow: true,
  expands: true,
  begin(context, fork) {
    const { loop, iteration, seq: after } = fork;
    const join = joinAfter(fork);
    const tasks = forkedTasks(fork.step.task, fork.input, isFirstFork(context.execution, fork));
    checkForkable(context.execution, fork, tasks);
    const refs = tasks.map((task) => task.taskReferenceName);
    context.finish(fork, 'COMPLETED', { input: { ...fork.input, forkedTasks: refs } });
    for (const task of tasks) {
      const definition = { ...task, taskDefinition: task.taskDefinition ?? context.environment.catalog.task(task.name) };
      context.schedule({ ref: task.taskReferenceName, task: definition }, { loop, iteration, after, definition });
    }
    context.goTo(join, fork);
  },
};
