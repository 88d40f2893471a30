/** HTTP: sends a request. With `asyncComplete` it then stays in progress until it is updated from outside. */

import type { TaskKind } from './task-kind.js';

export const http: TaskKind = {
  delayable: true,
  inputFrom: (_, task, parameters) => ({ ...parameters, asyncComplete: task.step.task.asyncComplete }),
  begin(decider, task) {
    if (!decider.run.workflow.rehearsal) decider.requestJob(task, 'http');
  },
  job: {
    describe: (_, { input }) => ({ kind: 'http', input }),
    accept(decider, task, result) {
      if (!result.ok)
        return decider.finish(task, 'FAILED', { reason: result.error, output: { response: result.error } });
      const output = { response: result.value };
      if (task.step.task.asyncComplete) decider.progress(task, { output });
      else decider.finish(task, 'COMPLETED', { output });
    },
  },
};
