/** Turns the wall-clock times that a cron matches into instants, one span of a zone at a time. */

import type { Cron } from './expression.js';
import type { Expression } from './forms.js';
import { seekCounted } from './intervals.js';
import { seekLocal } from './local-search.js';
import { LARGEST_SHIFT, type Span } from './spans.js';
import { DAY, type Direction, EARLIEST, floorTo, LATEST, SECOND } from './time.js';
import type { Zone } from './zone.js';

/**
 * `wall-clock`: a skipped time does not fire, and a repeated one fires twice. `once`: skipped times fire once, as the
 * gap ends, and a repeated one fires the first time. A cron that covers every hour is the same under both.
 */
export type DaylightSaving = 'wall-clock' | 'once';

/** Ends the search for a cron whose every match falls in a gap. Dates and weekdays repeat well within it. */
const HORIZON = 100 * 366 * DAY;

/** The first slot strictly after `after`. Undefined when there is none, or none before the year 10000. */
export function nextSlot(
  cron: Expression,
  zone: Zone,
  after: number,
  rule: DaylightSaving = 'wall-clock',
): number | undefined {
  return seekSlot(cron, zone, Math.max(EARLIEST, floorTo(after, SECOND) + SECOND), 1, rule);
}

/** The latest slot at or before `atOrBefore`. */
export function previousSlot(
  cron: Expression,
  zone: Zone,
  atOrBefore: number,
  rule: DaylightSaving = 'wall-clock',
): number | undefined {
  return seekSlot(cron, zone, Math.min(LATEST, floorTo(atOrBefore, SECOND)), -1, rule);
}

/** False for an expression that no date matches. One whose slots are all before `now` has some. */
export function hasSlots(cron: Expression, zone: Zone, now: number, rule?: DaylightSaving): boolean {
  if ('form' in cron || nextSlot(cron, zone, now, rule) !== undefined) return true;
  return cron.variant?.years !== undefined && previousSlot(cron, zone, now, rule) !== undefined;
}

function seekSlot(
  cron: Expression,
  zone: Zone,
  from: number,
  direction: Direction,
  rule: DaylightSaving,
): number | undefined {
  if ('form' in cron) {
    const slot = isInRange(from) ? seekCounted(cron, zone, from, direction) : undefined;
    return slot !== undefined && isInRange(slot) ? slot : undefined;
  }
  const horizon = cron.variant?.years ? Number.POSITIVE_INFINITY : HORIZON;
  const once = rule === 'once' && !cron.coversEveryHour;
  let at: number | undefined = from;
  while (at !== undefined && isInRange(at) && Math.abs(at - from) < horizon) {
    const span = zone.spanAt(at);
    const slot = once ? onceInSpan(cron, span, at, direction) : matchInSpan(cron, span, at, direction);
    if (slot !== undefined) return isInRange(slot) ? slot : undefined;
    at = leaveSpan(cron, span, direction);
  }
  return undefined;
}

export const isInRange = (instant: number): boolean => instant >= EARLIEST && instant <= LATEST;

/** The nearest instant of the span, at `at` or beyond, whose local time matches. */
export function matchInSpan(cron: Cron, span: Span, at: number, direction: Direction): number | undefined {
  const local = seekLocal(cron, at + span.offset, direction);
  if (local === undefined) return undefined;
  const instant = local - span.offset;
  return instant >= span.from && instant < span.until ? instant : undefined;
}

/** The first matching local time among those that the clocks jumped over as the span began. */
export function matchInGap(cron: Cron, span: Span): number | undefined {
  if (span.gap === 0) return undefined;
  const gapEnd = span.from + span.offset;
  const local = seekLocal(cron, gapEnd - span.gap, 1);
  return local !== undefined && local < gapEnd ? local : undefined;
}

function onceInSpan(cron: Cron, span: Span, at: number, direction: Direction): number | undefined {
  if (span.repeats) return undefined;
  const afterGap = matchInGap(cron, span) === undefined ? undefined : span.from;
  if (direction === -1) return matchInSpan(cron, span, at, direction) ?? afterGap;
  return at === afterGap ? afterGap : matchInSpan(cron, span, at, direction);
}

/**
 * Where to search on from, beyond the span. It leaps over the time that is too far from any matching local time to
 * hold a slot under any offset, so a yearly cron asks nothing about the months between.
 */
export function leaveSpan(cron: Cron, span: Span, direction: Direction): number | undefined {
  const edge = direction === 1 ? span.until : span.from - SECOND;
  if (!isInRange(edge)) return undefined;
  const margin = direction * LARGEST_SHIFT;
  const local = seekLocal(cron, edge - margin, direction);
  if (local === undefined) return undefined;
  return direction === 1 ? Math.max(edge, local - margin) : Math.min(edge, local - margin);
}
