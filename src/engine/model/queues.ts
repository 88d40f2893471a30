/** The names of queues. Those of the engine's own jobs begin with \u0001, which no task's name may contain. */

import { createHash } from 'node:crypto';
import type { JobPool } from './state.js';

export const JOB_QUEUE_PREFIX = '\u0001';
/** Sorts after every job queue and before every worker's. */
export const AFTER_JOB_QUEUES = '\u0002';

/** With a task's name, a longer domain would not fit in a PostgreSQL index entry. */
const MAX_DOMAIN_BYTES = 1500;

/** The domain itself, or its beginning and a hash when it is too long to index. */
export function storedDomain(domain: string): string {
  if (Buffer.byteLength(domain) <= MAX_DOMAIN_BYTES) return domain;
  return `${domain.slice(0, 100).toWellFormed()}…${createHash('sha256').update(domain).digest('base64url')}`;
}

/** As Conductor names it. */
export function workerQueue(taskType: string, domain: string | undefined): string {
  return domain ? `${storedDomain(domain)}:${taskType}` : taskType;
}

/** Jobs with concurrency or rate limits get a queue of their own, so that they do not block other jobs. */
export function jobQueue(pool: JobPool, limitedAs = ''): string {
  return `${JOB_QUEUE_PREFIX}${pool}:${limitedAs}`;
}
