/** SET_VARIABLE: copies its input into the workflow's variables. */

import type { TaskKind } from './task-kind.js';

export const setVariable: TaskKind = {
  begin(context, task) {
    const { workflow, compiled } = context.execution;
    workflow.variables = { ...(workflow.variables ?? compiled.definition.variables), ...task.input };
    context.finish(task, 'COMPLETED');
  },
};
