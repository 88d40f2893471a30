/** Finds the next times of a cron that daylight saving skips or repeats. */

import type { Cron } from './expression.js';
import { isInRange, leaveSpan, matchInGap, matchInSpan } from './slots.js';
import { floorTo, SECOND } from './time.js';
import type { Zone } from './zone.js';

/** About ten years of daylight saving for a daily cron, and longer for a rarer one. */
const SPANS_SEARCHED = 30;

export interface ClockChange {
  kind: 'skipped' | 'repeated';
  local: number;
}

/** At most one of each kind, after `after`. */
export function clockChanges(cron: Cron, zone: Zone, after: number): ClockChange[] {
  if (cron.coversEveryHour) return [];
  let skipped: number | undefined;
  let repeated: number | undefined;
  let at: number | undefined = floorTo(after, SECOND) + SECOND;
  for (let searched = 0; searched < SPANS_SEARCHED && at !== undefined && isInRange(at); searched++) {
    const span = zone.spanAt(at);
    if (span.from > after) skipped ??= matchInGap(cron, span);
    const second = span.repeats ? matchInSpan(cron, span, at, 1) : undefined;
    if (second !== undefined) repeated ??= second + span.offset;
    at = leaveSpan(cron, span, 1);
  }
  const changes: ClockChange[] = [];
  if (skipped !== undefined) changes.push({ kind: 'skipped', local: skipped });
  if (repeated !== undefined) changes.push({ kind: 'repeated', local: repeated });
  return changes;
}
