/** Record ids: the same for the same slot on every node and attempt, and shaped like a UUID. */

import { hash } from 'node:crypto';
import type { HistoryKey } from '../history/row.js';

/**
 * `occasion` tells a cron slot from a backfill or manual run at the same time. The id begins with the time so that a
 * herd's rows lie together in every index, here and in the engine.
 */
export function recordId({ orgId, scheduleName, incarnation }: HistoryKey, time: number, occasion: string): string {
  const start = time.toString(16).padStart(12, '0');
  const rest = hash('sha1', `${orgId}\n${scheduleName}\n${incarnation}\n${time}\n${occasion}`);
  return `${start.slice(0, 8)}-${start.slice(8)}-7${rest.slice(0, 3)}-8${rest.slice(3, 6)}-${rest.slice(6, 18)}`;
}
