/** DO_WHILE: repeats its tasks while its condition holds, or once for each item of a list. */

import type { JsonObject } from '../../common/json.js';
import { allTasks } from '../../wire/definitions.js';
import type { Decider } from '../decider/decider.js';
import { resolveInput } from '../decider/inputs.js';
import type { Run } from '../model/run.js';
import { isUnsuccessful, type TaskState } from '../model/state.js';
import { itemsOf, positionOf } from './loop-items.js';
import type { TaskKind } from './task-kind.js';

/** The latest attempt at each of the loop's steps that has run at all. */
function bodyOf(run: Run, loop: TaskState): TaskState[] {
  return allTasks(loop.step.task.loopOver).flatMap((task) => run.latest(task.taskReferenceName) ?? []);
}

function dropOldPasses(run: Run, loop: TaskState, pass: number): void {
  const { keepLastN } = loop.input;
  if (typeof keepLastN !== 'number' || keepLastN < 1 || pass <= keepLastN) return;
  const dropped = new Map<number, TaskState>();
  for (const task of run.tasks.values()) {
    const isOld = task.loop === loop.seq && (task.iteration ?? 0) <= pass - keepLastN;
    if (isOld) delete loop.output[String(task.iteration)];
    if (isOld || dropped.has(task.loop ?? 0)) dropped.set(task.seq, task);
  }
  run.remove([...dropped.values()]);
}

function beginPass(decider: Decider, loop: TaskState): void {
  const { run } = decider;
  const pass = (loop.pass ?? 0) + 1;
  run.update(loop, { pass, output: Object.assign(loop.output, positionOf(run, loop, pass)) });
  decider.goTo(run.blueprint.firstOf(loop.step.task.loopOver), loop, { loop: loop.seq, iteration: pass });
  dropOldPasses(run, loop, pass);
}

function goOnIf(decider: Decider, loop: TaskState, holds: boolean): void {
  const items = itemsOf(decider.run, loop);
  if (holds && (!items || (loop.pass ?? 0) < items.length)) beginPass(decider, loop);
  else decider.finish(loop, 'COMPLETED', { output: loop.pass ? loop.output : { iteration: 0 } });
}

function endPass(decider: Decider, loop: TaskState): void {
  const failed = bodyOf(decider.run, loop).find((task) => task.iteration === loop.pass && isUnsuccessful(task));
  const condition = loop.step.task.loopCondition?.trim();
  if (failed) decider.finish(loop, 'FAILED', { reason: failed.reason });
  else if (!condition) goOnIf(decider, loop, itemsOf(decider.run, loop) !== undefined);
  else if (condition === 'true') goOnIf(decider, loop, true);
  else decider.requestJob(loop, 'script');
}

/** Whether a condition can reach a loop's earlier passes. Most read only its count, and are spared a copy of them. */
function mayReadPasses(condition: string, ref: string): boolean {
  const dotted = condition.replace(/\[["'](\w+)["']\]/g, '.$1');
  return /\$(?!\.\w)/.test(dotted) || dotted.replaceAll(`$.${ref}.iteration`, '').includes(`$.${ref}`);
}

function conditionScope(run: Run, loop: TaskState, condition: string): JsonObject {
  const { loopIndex, loopItem } = loop.output;
  return {
    ...resolveInput(run, loop),
    [loop.step.ref]: mayReadPasses(condition, loop.step.ref) ? loop.output : { iteration: loop.pass },
    ...Object.fromEntries(bodyOf(run, loop).map((task) => [task.step.ref, task.output])),
    ...(loopIndex !== undefined && { loopIndex, loopItem }),
  };
}

function isPassRunning(run: Run, loop: TaskState): boolean {
  for (const task of run.pending) if (task.loop === loop.seq) return true;
  return false;
}

export const doWhile: TaskKind = {
  steers: true,
  begin: (decider, loop) => decider.progress(loop),
  review(decider, loop) {
    if (loop.awaits || isPassRunning(decider.run, loop)) return false;
    if (loop.pass) endPass(decider, loop);
    else goOnIf(decider, loop, true);
    return true;
  },
  job: {
    describe(run, loop) {
      const source = loop.step.task.loopCondition ?? '';
      return { kind: 'script', source, scope: conditionScope(run, loop, source) };
    },
    accept(decider, loop, result) {
      if (result.ok)
        return goOnIf(decider, loop, result.value === true || (typeof result.value === 'number' && result.value > 0));
      decider.finish(loop, 'FAILED_WITH_TERMINAL_ERROR', { reason: `loopCondition: ${result.error}` });
    },
  },
};
