/** SET_VARIABLE: copies its input into the workflow's variables. */

import type { TaskKind } from './task-kind.js';

export const setVariable: TaskKind = {
  begin(decider, task) {
    const { workflow, blueprint } = decider.run;
    workflow.variables = { ...(workflow.variables ?? blueprint.definition.variables), ...task.input };
    decider.finish(task, 'COMPLETED');
  },
};
