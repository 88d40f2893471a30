/** SWITCH: goes on with one of its cases. A case that matches but is empty does not fall to the default. */

import type { JsonObject } from '../../common/json.js';
import type { WorkflowTask } from '../../wire/definitions.js';
import type { TaskContext } from '../decider/task-context.js';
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
  context: TaskContext,
  task: TaskState,
  result: JobResult,
  outputFor: (chosen: string) => JsonObject,
): void {
  if (!result.ok) {
    context.finish(task, 'FAILED', { reason: result.error });
    return;
  }
  const chosen = javaText(result.value);
  const input = { ...task.input, case: chosen, ...(tasksOf(task, chosen).length > 0 && { hasChildren: 'true' }) };
  context.finish(task, 'COMPLETED', { input, output: outputFor(chosen) });
}

export function followCase(context: TaskContext, task: TaskState): void {
  const tasks = task.status === 'COMPLETED' ? tasksOf(task, String(task.input.case)) : [];
  context.goTo(context.execution.compiled.firstOf(tasks) ?? task.step.next, task);
}

function accept(context: TaskContext, task: TaskState, result: JobResult): void {
  choose(context, task, result, (chosen) => ({ evaluationResult: [chosen], selectedCase: chosen }));
}

export const switchKind: TaskKind = {
  isControlFlow: true,
  begin(context, task) {
    const expression = expressionText(task.step.task.expression, 'expression');
    if (isScript(task.step.task.evaluatorType)) context.requestJob(task, 'script');
    else accept(context, task, { ok: true, value: parameter(task.input, expression) });
  },
  followUp: followCase,
  job: {
    describe: (_, { step, input }) => ({ kind: 'script', source: step.task.expression ?? '', scope: input }),
    accept,
  },
};
