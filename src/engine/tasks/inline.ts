/** INLINE: runs a script on its input. An error in the script is final, since it would only come again. */

import { messageOf, Refusal } from '../../common/errors.js';
import type { Decider } from '../decider/decider.js';
import type { TaskState } from '../model/state.js';
import { expressionText, isScript, parameter } from './evaluators.js';
import type { JobResult, TaskKind } from './task-kind.js';

function accept(decider: Decider, task: TaskState, result: JobResult): void {
  if (result.ok) decider.finish(task, 'COMPLETED', { output: { result: result.value ?? null } });
  else decider.finish(task, 'FAILED_WITH_TERMINAL_ERROR', { reason: result.error, output: { error: result.error } });
}

export const inline: TaskKind = {
  begin(decider, task) {
    try {
      const expression = expressionText(task.input.expression, 'expression');
      if (isScript(task.input.evaluatorType ?? 'javascript')) decider.requestJob(task, 'script');
      else accept(decider, task, { ok: true, value: parameter(task.input, expression) });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      accept(decider, task, { ok: false, error: messageOf(error) });
    }
  },
  job: {
    describe: (_, { input }) => ({ kind: 'script', source: String(input.expression), scope: input }),
    accept,
  },
};
