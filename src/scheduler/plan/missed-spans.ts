/**
 * Remembers, apart from the history, the spans in which slots were passed over and none has run. If the clock is later
 * corrected backward, these are the only times that a cursor may go back into.
 */

import type { Past, Span } from '../model.js';
import type { Timetable } from './timetable.js';

/** Forgetting a span is safe: its slots only stay missed. */
const MOST_SPANS = 8;

/** The times ahead of the cursor whose slots are already accounted for, or that have none. */
export function gapsOf({ gaps, passedAhead, advanced }: Past): Span[] | undefined {
  if (!passedAhead && !advanced) return gaps;
  return [...(gaps ?? []), ...(passedAhead ?? []), ...(advanced ?? []).map((slot) => ({ from: slot, to: slot }))];
}

export function without(spans: readonly Span[], hole: Span): Span[] {
  const parts = spans.flatMap(({ from, to }) => [
    { from, to: Math.min(to, hole.from - 1) },
    { from: Math.max(from, hole.to + 1), to },
  ]);
  return parts.filter(({ from, to }) => from <= to);
}

export function rememberMissed(past: Past, span: Span): void {
  const parts = [...(past.missed ?? []), ...(gapsOf(past) ?? []).reduce(without, [span])];
  const merged: Span[] = [];
  for (const { from, to } of parts.sort((a, b) => a.from - b.from)) {
    const last = merged.at(-1);
    if (last && from <= last.to + 1) last.to = Math.max(last.to, to);
    else merged.push({ from, to });
  }
  past.missed = merged.slice(-MOST_SPANS);
}

/** For a slot that starts after all, as a backfill or a rerun. */
export function forgetMissed(past: Past, slot: number, timetable: Timetable): void {
  if (!past.missed?.some(({ from, to }) => from <= slot && slot <= to)) return;
  const hasSlots = ({ from, to }: Span): boolean => (timetable.nextUnbounded(from - 1) ?? Infinity) <= to;
  past.missed = without(past.missed, { from: slot, to: slot }).filter(hasSlots).slice(-MOST_SPANS);
}
