/** DECISION: the older spelling of SWITCH. */

import type { Decider } from '../decider/decider.js';
import type { TaskState } from '../model/state.js';
import { expressionText, parameter } from './evaluators.js';
import { choose, followCase } from './switch.js';
import type { JobResult, TaskKind } from './task-kind.js';

function accept(decider: Decider, task: TaskState, result: JobResult): void {
  choose(decider, task, result, (chosen) => ({ caseOutput: [chosen] }));
}

export const decision: TaskKind = {
  steers: true,
  begin(decider, task) {
    const { caseExpression, caseValueParam } = task.step.task;
    if (caseExpression?.trim()) return decider.requestJob(task, 'script');
    accept(decider, task, { ok: true, value: parameter(task.input, expressionText(caseValueParam, 'caseValueParam')) });
  },
  followUp: followCase,
  job: {
    describe: (_, { step, input }) => ({ kind: 'script', source: step.task.caseExpression ?? '', scope: input }),
    accept,
  },
};
