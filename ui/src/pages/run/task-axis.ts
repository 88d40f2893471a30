/** The time axis of a run's tasks. It leaves out long idle periods, such as the night before a manual retry. */

import { MINUTE } from '../../../../src/common/clock.js';
import type { TaskSpan } from './task-span.js';

const SHORTEST_AXIS = 10;

interface Period {
  from: number;
  to: number;
}

export interface TaskAxis {
  length: number;
  /** The idle time that the axis leaves out. */
  hidden: number;
  /** How far along the axis an instant lies, in milliseconds. */
  positionOf(time: number): number;
}

function idlePeriods(spans: readonly TaskSpan[], start: number): Period[] {
  const periods: Period[] = [];
  let busyUntil = start;
  for (const { queued, ended } of spans.toSorted((one, other) => one.queued - other.queued)) {
    if (queued > busyUntil) periods.push({ from: busyUntil, to: queued });
    busyUntil = Math.max(busyUntil, ended);
  }
  return periods;
}

const timeBefore = (periods: readonly Period[], time: number): number =>
  periods.reduce((sum, { from, to }) => sum + Math.max(0, Math.min(time, to) - from), 0);

/** An idle period is left out if it is longer than a minute, and longer than all the work together. */
export function axisOf(spans: readonly TaskSpan[], start: number, end: number): TaskAxis {
  const latest = spans.reduce((time, { ended }) => Math.max(time, ended), end);
  const idle = idlePeriods(spans, start);
  const busy = latest - start - timeBefore(idle, latest);
  const gaps = idle.filter(({ from, to }) => to - from > Math.max(MINUTE, busy));
  const positionOf = (time: number): number => Math.max(0, time - start - timeBefore(gaps, time));
  return { length: Math.max(SHORTEST_AXIS, positionOf(latest)), hidden: timeBefore(gaps, latest), positionOf };
}
