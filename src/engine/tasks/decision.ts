/** DECISION: the older spelling of SWITCH. */

import type { TaskContext } from '../decider/task-context.js';
import type { TaskState } from '../model/state.js';
import { expressionText, parameter } from './evaluators.js';
import { choose, followCase } from './switch.js';
import type { JobResult, TaskKind } from './task-kind.js';

function accept(context: TaskContext, task: TaskState, result: JobResult): void {
  choose(context, task, result, (chosen) => ({ caseOutput: [chosen] }));
}

export const decision: TaskKind = {
  isControlFlow: true,
  begin(context, task) {
    const { caseExpression, caseValueParam } = task.step.task;
    if (caseExpression?.trim()) return context.requestJob(task, 'script');
    accept(context, task, { ok: true, value: parameter(task.input, expressionText(caseValueParam, 'caseValueParam')) });
  },
  followUp: followCase,
  job: {
    describe: (_, { step, input }) => ({ kind: 'script', source: step.task.caseExpression ?? '', scope: input }),
    accept,
  },
};
