/** A zone's offsets, as spans of time in which the wall clock runs evenly. */

import { DAY } from './time.js';
import type { ZoneRules } from './zone-data.js';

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

/** The data lists yearly changes up to 2499. Dates and weekdays repeat every 400 years, and so do those changes. */
const LISTED_UNTIL = Date.parse('2499-01-01T00:00:00Z');
const CYCLE = 146_097 * DAY;

export const fixedSpans = (offset: number): SpanAt => spansOf({ changes: [], offsets: [offset] });

export function spansOf(rules: ZoneRules): SpanAt {
  const spans = listSpans(rules);
  const changesYearly = (rules.changes.at(-1) ?? 0) >= LISTED_UNTIL;
  // Nearly every question is about the present span.
  let latest = findSpan(spans, 0);
  return (instant) => {
    if (!changesYearly || !(instant >= LISTED_UNTIL)) {
      if (!(instant >= latest.from && instant < latest.until)) latest = findSpan(spans, instant);
      return latest;
    }
    const shift = (Math.floor((instant - LISTED_UNTIL) / CYCLE) + 1) * CYCLE;
    const span = findSpan(spans, instant - shift);
    return { ...span, from: span.from + shift, until: span.until + shift };
  };
}

function listSpans({ changes, offsets }: ZoneRules): Span[] {
  return offsets.flatMap((offset, index) => {
    const from = changes[index - 1] ?? Number.NEGATIVE_INFINITY;
    const until = changes[index] ?? Number.POSITIVE_INFINITY;
    const jump = offset - (offsets[index - 1] ?? offset);
    if (jump >= 0) return [{ from, until, offset, gap: jump, repeats: false }];
    const repeatsUntil = Math.min(until, from - jump);
    return [
      { from, until: repeatsUntil, offset, gap: 0, repeats: true },
      { from: repeatsUntil, until, offset, gap: 0, repeats: false },
    ];
  });
}

function findSpan(spans: readonly Span[], instant: number): Span {
  let [low, high] = [0, spans.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (instant < (spans[middle]?.until ?? 0)) high = middle;
    else low = middle + 1;
  }
  const span = spans[low];
  if (!span) throw new Error('A zone has at least one offset');
  return span;
}
