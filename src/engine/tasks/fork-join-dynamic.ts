/**
 * FORK_JOIN_DYNAMIC: starts the tasks that its input lists, and a JOIN on all of them. A wide fork stays in progress
 * over several transactions, so that it does not block the node. No task starts until all have been validated.
 */

import { Refusal } from '../../common/errors.js';
import type { WorkflowTask } from '../../wire/definitions.js';
import type { TaskContext } from '../decider/task-context.js';
import type { Execution } from '../model/execution.js';
import type { TaskState } from '../model/state.js';
import { checkRunnable, holdsOtherTasks } from '../model/task-types.js';
import { joinAfter } from './fork-join.js';
import { type ForkedTasks, forkedTasks } from './forked-tasks.js';
import type { TaskKind } from './task-kind.js';

function isFirstFork(execution: Execution, fork: TaskState): boolean {
  for (const task of execution.tasks.values()) {
    if (task.step.task.type === 'FORK_JOIN_DYNAMIC' && !task.retried) return task === fork;
  }
  return true;
}

/** A fork up to this wide is started in one step, as in Conductor. */
const FORKED_AT_ONCE = 1000;

const lists = new WeakMap<TaskState, ForkedTasks>();

function listOf(execution: Execution, fork: TaskState): ForkedTasks {
  const list = lists.get(fork) ?? forkedTasks(fork.step.task, fork.input, isFirstFork(execution, fork));
  lists.set(fork, list);
  return list;
}

function checkReferences(execution: Execution, fork: TaskState, refs: readonly string[]): void {
  const seen = new Set<string>();
  for (const ref of refs) {
    const earlier = execution.latest(ref);
    const isTaken = earlier !== undefined && earlier.loop === fork.loop && earlier.iteration === fork.iteration;
    if (isTaken || seen.has(ref) || execution.compiled.step(ref)) {
      throw new Refusal(400, `The reference ${ref} is used twice`);
    }
    seen.add(ref);
  }
}

function checkForkable(task: WorkflowTask): void {
  checkRunnable(task);
  if (!holdsOtherTasks(task.type)) return;
  throw new Refusal(400, `A dynamic fork cannot start ${task.taskReferenceName}, a ${task.type}; use a SUB_WORKFLOW`);
}

function validateSome({ execution }: TaskContext, fork: TaskState, limit: number): number {
  const { refs, taskAt } = listOf(execution, fork);
  const from = fork.validated ?? 0;
  const validated = Math.min(from + limit, refs.length);
  for (let index = from; index < validated; index++) checkForkable(taskAt(index));
  execution.update(fork, { validated });
  return validated - from;
}

function scheduleSome(context: TaskContext, fork: TaskState, limit: number): number {
  const { refs, taskAt } = listOf(context.execution, fork);
  const { loop, iteration, seq: after, forked: from = 0 } = fork;
  const forked = Math.min(from + limit, refs.length);
  for (let index = from; index < forked; index++) {
    const task = taskAt(index);
    const definition = { ...task, taskDefinition: task.taskDefinition ?? context.environment.catalog.task(task.name) };
    context.schedule({ ref: task.taskReferenceName, task: definition }, { loop, iteration, after, definition });
  }
  context.execution.update(fork, { forked });
  if (forked === refs.length) {
    context.finish(fork, 'COMPLETED', { validated: undefined, forked: undefined });
    context.goTo(joinAfter(fork), fork);
  }
  return Math.max(1, forked - from);
}

export const forkJoinDynamic: TaskKind = {
  isControlFlow: true,
  expands: true,
  begin(context, fork) {
    joinAfter(fork);
    const { refs } = listOf(context.execution, fork);
    checkReferences(context.execution, fork, refs);
    context.progress(fork, { input: { ...fork.input, forkedTasks: refs } });
    if (refs.length > FORKED_AT_ONCE) return;
    validateSome(context, fork, FORKED_AT_ONCE);
    scheduleSome(context, fork, FORKED_AT_ONCE);
  },
  review: (context, fork, limit) => validateSome(context, fork, limit) || scheduleSome(context, fork, limit),
};
