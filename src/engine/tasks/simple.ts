/** SIMPLE: waits in a queue for a worker. So does a task of any type that Conductor has no meaning for. */

import type { Decider } from '../decider/decider.js';
import { workerQueue } from '../model/queues.js';
import { shownTypeOf } from '../model/task-types.js';
import type { TaskKind } from './task-kind.js';

const isNoDomain = (domain: string): boolean => domain === '' || domain.toUpperCase() === 'NO_DOMAIN';

/** The first of the listed domains that a worker has polled lately, or else the last. */
function chooseDomain({ run, world }: Decider, taskType: string): string | undefined {
  const { taskToDomain } = run.workflow;
  const listed = taskToDomain?.[Object.hasOwn(taskToDomain, taskType) ? taskType : '*'];
  if (!listed) return undefined;
  const domains = listed.split(',').map((domain) => domain.trim());
  const chosen = domains.find((domain) => !isNoDomain(domain) && world.isPolled(taskType, domain)) ?? domains.at(-1);
  return chosen === undefined || isNoDomain(chosen) ? undefined : chosen;
}

export const simple: TaskKind = {
  delayable: true,
  answerable: true,
  begin(decider, task) {
    const taskType = shownTypeOf(task);
    const domain = task.pollCount ? task.domain : chooseDomain(decider, taskType);
    const queue = decider.run.workflow.rehearsal ? undefined : workerQueue(taskType, domain);
    decider.run.update(task, { domain, queue, queuedAt: decider.now });
  },
};
