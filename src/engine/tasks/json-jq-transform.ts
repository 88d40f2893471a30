/** JSON_JQ_TRANSFORM: runs a jq query on its input. */

import type { TaskKind } from './task-kind.js';

export const jsonJqTransform: TaskKind = {
  begin(decider, task) {
    if (typeof task.input.queryExpression === 'string') decider.requestJob(task, 'script');
    else decider.finish(task, 'FAILED', { reason: 'queryExpression: must be a jq query, as text' });
  },
  job: {
    describe: (_, { input }) => ({ kind: 'jq', query: String(input.queryExpression), input }),
    accept(decider, task, result) {
      if (!result.ok) return decider.finish(task, 'FAILED', { reason: result.error, output: { error: result.error } });
      const resultList: unknown[] = Array.isArray(result.value) ? result.value : [];
      decider.finish(task, 'COMPLETED', { output: { result: resultList[0] ?? null, resultList } });
    },
  },
};
