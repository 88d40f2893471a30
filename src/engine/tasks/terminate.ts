/** TERMINATE: ends the workflow, with a status and an output of its own. */

import { isJsonObject } from '../../common/json.js';
import { javaText } from '../expressions/index.js';
import { taskIdOf } from '../model/ids.js';
import type { TaskState } from '../model/state.js';
import type { TaskKind } from './task-kind.js';

const STATUSES = ['COMPLETED', 'FAILED', 'TERMINATED'] as const;

const statusOf = ({ input }: TaskState): (typeof STATUSES)[number] | undefined =>
  STATUSES.find((status) => status === input.terminationStatus);

export const terminate: TaskKind = {
  begin(context, task) {
    if (!statusOf(task)) {
      return context.finish(task, 'FAILED', { reason: `terminationStatus must be one of ${STATUSES.join(', ')}` });
    }
    const given = task.input.workflowOutput ?? {};
    context.finish(task, 'COMPLETED', { output: isJsonObject(given) ? given : { output: given } });
  },
  followUp(context, task) {
    const status = statusOf(task);
    if (!status || task.status !== 'COMPLETED') return context.goTo(task.step.next, task);
    const given = javaText(task.input.terminationReason ?? '');
    const taskId = taskIdOf(context.execution.workflow.id, task.seq);
    const reason = given.trim() ? given : `Workflow is ${status} by TERMINATE task: ${taskId}`;
    context.end({ status, reason, output: task.output, failedTask: status === 'COMPLETED' ? undefined : task });
  },
};
