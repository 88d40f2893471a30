/** The stretches of time that a pass walks, newest first. Pure. */

import { DAY } from '../common/clock.js';
import type { Position, TimeWindow } from './history.js';

export interface Bucket extends TimeWindow {
  /** The same from pass to pass, while the times move with the cut-off. */
  key: string;
}

/** The cut-off itself belongs to the first bucket. */
export function bucketsBefore(cutOff: number, catchUpDays: number, sweepOlder: boolean): Bucket[] {
  const edge = (days: number): number => Math.max(0, cutOff + 1 - days * DAY);
  const daily = Array.from({ length: catchUpDays }, (_, day) => ({
    key: `day ${day}`,
    from: edge(day + 1),
    before: edge(day),
  }));
  const older = sweepOlder ? [{ key: 'older', from: 0, before: edge(catchUpDays) }] : [];
  return [...daily, ...older].filter(({ from, before }) => from < before);
}

/** A position that the bucket has moved away from is of no use. */
export function positionWithin({ from, before }: TimeWindow, position: Position | undefined): Position | undefined {
  return position && position.time >= from && position.time < before ? position : undefined;
}
