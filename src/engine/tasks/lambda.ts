/** LAMBDA: the older form of INLINE. Its `scriptExpression` is the body of a function, so it ends with `return`. */

import type { TaskKind } from './task-kind.js';

export const lambda: TaskKind = {
  begin(context, task) {
    const { scriptExpression } = task.input;
    if (typeof scriptExpression === 'string' && scriptExpression.trim()) context.requestJob(task, 'script');
    else context.finish(task, 'FAILED', { reason: 'scriptExpression: must be JavaScript, as text' });
  },
  job: {
    describe: (_, { input }) => ({
      kind: 'script',
      source: `function scriptFun(){${input.scriptExpression}\n} scriptFun();`,
      scope: input,
    }),
    accept(context, task, result) {
      if (result.ok) context.finish(task, 'COMPLETED', { output: { result: result.value ?? null } });
      else context.finish(task, 'FAILED', { reason: result.error, output: { error: result.error } });
    },
  },
};
