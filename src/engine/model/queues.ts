/** The names of queues. Those of the engine's own jobs begin with a control character, which no task's name can. */

import type { JobPool } from './state.js';

export const JOB_QUEUE_PREFIX = '\u0001';
/** Sorts after every job queue and before every worker's. */
export const AFTER_JOB_QUEUES = '\u0002';

/** As Conductor names it. */
export function workerQueue(taskType: string, domain: string | undefined): string {
  return domain ? `${domain}:${taskType}` : taskType;
}

/** Jobs under a task definition's limits queue apart, so that they hold up no others. */
export function jobQueue(pool: JobPool, limitedAs = ''): string {
  return `${JOB_QUEUE_PREFIX}${pool}:${limitedAs}`;
}
