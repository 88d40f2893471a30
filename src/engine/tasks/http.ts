/** HTTP: sends a request. With `asyncComplete` it then stays in progress until it is updated from outside. */

import type { TaskKind } from './task-kind.js';

export const http: TaskKind = {
  delayable: true,
  inputFrom: (_, task, parameters) => ({ ...parameters, asyncComplete: task.step.task.asyncComplete }),
  begin(context, task) {
    if (!context.execution.workflow.isTest) context.requestJob(task, 'http');
  },
  job: {
    describe: (_, task, secrets) => ({
      kind: 'http',
      input: secrets.inputOf(task),
      redaction: { mask: secrets.maskFor(task), storedInput: task.input },
    }),
    accept(context, task, result) {
      if (!result.ok)
        return context.finish(task, 'FAILED', { reason: result.error, output: { response: result.error } });
      const output = { response: result.value };
      if (task.step.task.asyncComplete) context.progress(task, { output });
      else context.finish(task, 'COMPLETED', { output });
    },
  },
};
