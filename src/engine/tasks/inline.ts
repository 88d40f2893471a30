/** INLINE: runs a script on its input. An error in the script is final, since it would only come again. */

import { messageOf, Refusal } from '../../common/errors.js';
import type { TaskContext } from '../decider/task-context.js';
import type { TaskState } from '../model/state.js';
import { expressionText, isScript, parameter } from './evaluators.js';
import type { JobResult, TaskKind } from './task-kind.js';

function accept(context: TaskContext, task: TaskState, result: JobResult): void {
  if (result.ok) context.finish(task, 'COMPLETED', { output: { result: result.value ?? null } });
  else context.finish(task, 'FAILED_WITH_TERMINAL_ERROR', { reason: result.error, output: { error: result.error } });
}

export const inline: TaskKind = {
  begin(context, task) {
    try {
      const expression = expressionText(task.input.expression, 'expression');
      if (isScript(task.input.evaluatorType ?? 'javascript')) context.requestJob(task, 'script');
      else accept(context, task, { ok: true, value: parameter(task.input, expression) });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      accept(context, task, { ok: false, error: messageOf(error) });
    }
  },
  job: {
    describe: (_, { input }) => ({ kind: 'script', source: String(input.expression), scope: input }),
    accept,
  },
};
