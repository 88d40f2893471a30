/** SIMPLE: waits in a queue for a worker. So does a task of any type that Conductor has no meaning for. */

import type { TaskContext } from '../decider/task-context.js';
import { workerQueue } from '../model/queues.js';
import { shownTypeOf } from '../model/task-types.js';
import type { TaskKind } from './task-kind.js';

const isNoDomain = (domain: string): boolean => domain === '' || domain.toUpperCase() === 'NO_DOMAIN';

/** The first listed domain that a worker has polled recently, or else the last one listed. */
function chooseDomain({ execution, environment }: TaskContext, taskType: string): string | undefined {
  const { taskToDomain } = execution.workflow;
  const listed = taskToDomain?.[Object.hasOwn(taskToDomain, taskType) ? taskType : '*'];
  if (!listed) return undefined;
  const domains = listed.split(',').map((domain) => domain.trim());
  const chosen =
    domains.find((domain) => !isNoDomain(domain) && environment.isPolled(taskType, domain)) ?? domains.at(-1);
  return chosen === undefined || isNoDomain(chosen) ? undefined : chosen;
}

export const simple: TaskKind = {
  delayable: true,
  hasResponseTimeout: true,
  begin(context, task) {
    const taskType = shownTypeOf(task);
    const domain = task.pollCount ? task.domain : chooseDomain(context, taskType);
    const queue = context.execution.workflow.isTest ? undefined : workerQueue(taskType, domain);
    context.execution.update(task, { domain, queue, queuedAt: context.now });
  },
};
