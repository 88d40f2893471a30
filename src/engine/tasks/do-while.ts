/** DO_WHILE: repeats its tasks while its condition holds, or once for each item of a list. */

import type { JsonObject } from '../../common/json.js';
import { allTasks } from '../../wire/definitions.js';
import { resolveInput } from '../decider/inputs.js';
import type { TaskContext } from '../decider/task-context.js';
import type { Execution } from '../model/execution.js';
import { isUnsuccessful, type TaskState } from '../model/state.js';
import { itemsOf, positionOf } from './loop-items.js';
import type { TaskKind } from './task-kind.js';

/** The latest attempt at each of the loop's steps that has run at all. */
function bodyOf(execution: Execution, loop: TaskState): TaskState[] {
  return allTasks(loop.step.task.loopOver).flatMap((task) => execution.latest(task.taskReferenceName) ?? []);
}

function dropOldIterations(execution: Execution, loop: TaskState, currentIteration: number): void {
  const { keepLastN } = loop.input;
  if (typeof keepLastN !== 'number' || keepLastN < 1 || currentIteration <= keepLastN) return;
  const dropped = new Map<number, TaskState>();
  for (const task of execution.tasks.values()) {
    const isOld = task.loop === loop.seq && (task.iteration ?? 0) <= currentIteration - keepLastN;
    if (isOld) delete loop.output[String(task.iteration)];
    if (isOld || dropped.has(task.loop ?? 0)) dropped.set(task.seq, task);
  }
  execution.remove([...dropped.values()]);
}

function beginIteration(context: TaskContext, loop: TaskState): void {
  const { execution } = context;
  const currentIteration = (loop.currentIteration ?? 0) + 1;
  execution.update(loop, {
    currentIteration,
    output: Object.assign(loop.output, positionOf(execution, loop, currentIteration)),
  });
  context.goTo(execution.compiled.firstOf(loop.step.task.loopOver), loop, {
    loop: loop.seq,
    iteration: currentIteration,
  });
  dropOldIterations(execution, loop, currentIteration);
}

function continueIf(context: TaskContext, loop: TaskState, holds: boolean): void {
  const items = itemsOf(context.execution, loop);
  if (holds && (!items || (loop.currentIteration ?? 0) < items.length)) beginIteration(context, loop);
  else context.finish(loop, 'COMPLETED', { output: loop.currentIteration ? loop.output : { iteration: 0 } });
}

function endIteration(context: TaskContext, loop: TaskState): void {
  const failed = bodyOf(context.execution, loop).find(
    (task) => task.iteration === loop.currentIteration && isUnsuccessful(task),
  );
  const condition = loop.step.task.loopCondition?.trim();
  if (failed) context.finish(loop, 'FAILED', { reason: failed.reason });
  else if (!condition) continueIf(context, loop, itemsOf(context.execution, loop) !== undefined);
  else if (condition === 'true') continueIf(context, loop, true);
  else context.requestJob(loop, 'script');
}

/** Whether a condition may read earlier iterations. Most read only the count, so they need no copy of them. */
function mayReadIterations(condition: string, ref: string): boolean {
  const dotted = condition.replace(/\[["'](\w+)["']\]/g, '.$1');
  return /\$(?!\.\w)/.test(dotted) || dotted.replaceAll(`$.${ref}.iteration`, '').includes(`$.${ref}`);
}

function conditionScope(execution: Execution, loop: TaskState, condition: string): JsonObject {
  const { loopIndex, loopItem } = loop.output;
  return {
    ...resolveInput(execution, loop),
    [loop.step.ref]: mayReadIterations(condition, loop.step.ref) ? loop.output : { iteration: loop.currentIteration },
    ...Object.fromEntries(bodyOf(execution, loop).map((task) => [task.step.ref, task.output])),
    ...(loopIndex !== undefined && { loopIndex, loopItem }),
  };
}

function isIterationRunning(execution: Execution, loop: TaskState): boolean {
  for (const task of execution.pending) if (task.loop === loop.seq) return true;
  return false;
}

export const doWhile: TaskKind = {
  isControlFlow: true,
  begin: (context, loop) => context.progress(loop),
  review(context, loop) {
    if (loop.awaits || isIterationRunning(context.execution, loop)) return 0;
    if (loop.currentIteration) endIteration(context, loop);
    else continueIf(context, loop, true);
    return 1;
  },
  job: {
    describe(execution, loop) {
      const source = loop.step.task.loopCondition ?? '';
      return { kind: 'script', source, scope: conditionScope(execution, loop, source) };
    },
    accept(context, loop, result) {
      if (result.ok)
        return continueIf(
          context,
          loop,
          result.value === true || (typeof result.value === 'number' && result.value > 0),
        );
      context.finish(loop, 'FAILED_WITH_TERMINAL_ERROR', { reason: `loopCondition: ${result.error}` });
    },
  },
};
