/** A zone's offsets, as spans of time in which the wall clock runs evenly. Learnt from `Intl` a few days at a time. */

import { DAY, floorTo, HOUR, MINUTE, SECOND } from './time.js';

/** The instants from `from` up to, but not including, `until`. Neighbouring spans may have the same offset. */
export interface Span {
  readonly from: number;
  readonly until: number;
  /** Local time minus UTC. */
  readonly offset: number;
  /** How much local time the clocks jumped over at `from`. */
  readonly gap: number;
  /** The clocks have gone back, and show these local times for the second time. */
  readonly repeats: boolean;
}

export type SpanAt = (instant: number) => Span;

/** No offset, and no change of offset, has been larger. */
export const LARGEST_SHIFT = DAY;

/** A block and the day before it hold at most one change: since 1970 no zone has had two within six days. */
const BLOCK = 4 * DAY;
const MOST_BLOCKS = 512;

const even = (from: number, until: number, offset: number): Span => ({ from, until, offset, gap: 0, repeats: false });

export function fixedSpans(offset: number): SpanAt {
  const always = even(Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY, offset);
  return () => always;
}

/** Throws a `RangeError` when `Intl` does not know the zone. */
export function namedSpans(timeZone: string): SpanAt {
  const offsetAt = offsetReader(timeZone);
  const blocks = new Map<number, Span[]>();
  return (instant) => {
    const block = Math.floor(instant / BLOCK);
    let spans = blocks.get(block);
    if (!spans) {
      if (blocks.size >= MOST_BLOCKS) blocks.clear();
      spans = readBlock(offsetAt, block * BLOCK, (block + 1) * BLOCK);
      blocks.set(block, spans);
    }
    return spans.reduce((found, span) => (span.from <= instant ? span : found));
  };
}

type OffsetAt = (instant: number) => number;

function offsetReader(timeZone: string): OffsetAt {
  const { format } = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset', second: 'numeric' });
  return (instant) => {
    const [, sign, hours = 0, minutes = 0, seconds = 0] = /GMT(.)(\d+):(\d+)(?::(\d+))?/.exec(format(instant)) ?? [];
    const size = Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND;
    return sign === '+' ? size : 0 - size;
  };
}

/** Looks back before the block too, because the repeated times of an earlier change can reach into it. */
function readBlock(offsetAt: OffsetAt, from: number, until: number): Span[] {
  const [first, last] = [from - LARGEST_SHIFT - SECOND, until - SECOND];
  const [before, after] = [offsetAt(first), offsetAt(last)];
  if (before === after) return [even(from, until, after)];
  const change = bisect(first, last, (instant) => offsetAt(instant) !== before);
  const repeatsUntil = change + Math.max(0, before - after);
  return [
    even(from, change, before),
    { ...even(Math.max(from, change), Math.min(until, repeatsUntil), after), repeats: true },
    { ...even(Math.max(from, repeatsUntil), until, after), gap: change >= from ? Math.max(0, after - before) : 0 },
  ].filter((span) => span.from < span.until);
}

/** The first whole second after `low` at which `changed` holds, given that it holds at `high`. */
function bisect(low: number, high: number, changed: (instant: number) => boolean): number {
  if (high - low <= SECOND) return high;
  const middle = floorTo((low + high) / 2, SECOND);
  return changed(middle) ? bisect(low, middle, changed) : bisect(middle, high, changed);
}
