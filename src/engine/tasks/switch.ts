/** SWITCH: goes on with one of its cases. A case that matches but is empty does not fall to the default. */

import type { JsonObject } from '../../common/json.js';
import type { WorkflowTask } from '../../wire/definitions.js';
import type { Decider } from '../decider/decider.js';
import { javaText } from '../expressions/index.js';
import type { TaskState } from '../model/state.js';
import { expressionText, isScript, parameter } from './evaluators.js';
import type { JobResult, TaskKind } from './task-kind.js';

function tasksOf({ step }: TaskState, chosen: string): WorkflowTask[] {
  const { decisionCases, defaultCase } = step.task;
  return (Object.hasOwn(decisionCases, chosen) ? decisionCases[chosen] : undefined) ?? defaultCase;
}

/** Shared with DECISION, whose output differs. */
export function choose(
  decider: Decider,
  task: TaskState,
  result: JobResult,
  outputFor: (chosen: string) => JsonObject,
): void {
  if (!result.ok) {
    decider.finish(task, 'FAILED', { reason: result.error });
    return;
  }
  const chosen = javaText(result.value);
  const input = { ...task.input, case: chosen, ...(tasksOf(task, chosen).length > 0 && { hasChildren: 'true' }) };
  decider.finish(task, 'COMPLETED', { input, output: outputFor(chosen) });
}

export function followCase(decider: Decider, task: TaskState): void {
  const tasks = task.status === 'COMPLETED' ? tasksOf(task, String(task.input.case)) : [];
  decider.goTo(decider.run.blueprint.firstOf(tasks) ?? task.step.next, task);
}

function accept(decider: Decider, task: TaskState, result: JobResult): void {
  choose(decider, task, result, (chosen) => ({ evaluationResult: [chosen], selectedCase: chosen }));
}

export const switchKind: TaskKind = {
  steers: true,
  begin(decider, task) {
    const expression = expressionText(task.step.task.expression, 'expression');
    if (isScript(task.step.task.evaluatorType)) decider.requestJob(task, 'script');
    else accept(decider, task, { ok: true, value: parameter(task.input, expression) });
  },
  followUp: followCase,
  job: {
    describe: (_, { step, input }) => ({ kind: 'script', source: step.task.expression ?? '', scope: input }),
    accept,
  },
};
