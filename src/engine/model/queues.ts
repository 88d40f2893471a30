/** The names of queues. Those of the engine's own jobs begin with a control character, which no task's name can. */

import type { JobPool } from './state.js';

export const JOB_QUEUE_PREFIX = '\u0001';
/** Sorts after every job queue and before every worker's. */
export const AFTER_JOB_QUEUES = '\u0002';

/** As Conductor names it. */
export function workerQueue(taskType: string, domain: string | undefined): string {
  return domain ? `${domain}:${taskType}` : taskType;
}

/** Jobs with concurrency or rate limits get a queue of their own, so that they do not block other jobs. */
export function jobQueue(pool: JobPool, limitedAs = ''): string {
  return `${JOB_QUEUE_PREFIX}${pool}:${limitedAs}`;
}
