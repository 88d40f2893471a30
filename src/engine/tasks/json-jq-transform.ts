/** JSON_JQ_TRANSFORM: runs a jq query on its input. */

import type { TaskKind } from './task-kind.js';

export const jsonJqTransform: TaskKind = {
  begin(context, task) {
    if (typeof task.input.queryExpression === 'string') context.requestJob(task, 'script');
    else context.finish(task, 'FAILED', { reason: 'queryExpression: must be a jq query, as text' });
  },
  job: {
    describe: (_, { input }) => ({ kind: 'jq', query: String(input.queryExpression), input }),
    accept(context, task, result) {
      if (!result.ok) return context.finish(task, 'FAILED', { reason: result.error, output: { error: result.error } });
      const resultList: unknown[] = Array.isArray(result.value) ? result.value : [];
      context.finish(task, 'COMPLETED', { output: { result: resultList[0] ?? null, resultList } });
    },
  },
};
