/** History rows for slots that did not start. Consecutive slots that were skipped for one reason share a row. */

import type { SkipReason } from '../../wire/slots.js';
import type { HistoryRow } from '../history/row.js';
import type { SkippedSlots, Slot, Span } from '../model.js';
import type { Draft } from './draft.js';
import type { Blocker, NewSkip } from './plan.js';
import { Timetable } from './timetable.js';

/** This many slots in a row that a policy holds back make a schedule need attention. */
export const BLOCKED_AFTER = 3;
const BLOCKING: readonly SkipReason[] = ['overlap', 'dependency', 'concurrency'];

export interface Cause {
  reason: SkipReason;
  detail: string;
  blockedBy?: Blocker;
}

/** `waited` is the slot's row, if it had to wait for admission. */
export function skipSlot(draft: Draft, slot: Slot, cause: Cause, waited?: HistoryRow): void {
  draft.tally(slot, 'skipped', 1);
  record(draft, slot, { lastSlot: slot.slot, count: 1 }, cause, waited);
}

/** Skips the slots of `timetable` from `first` to `lastSlot`. */
export function skipRange(draft: Draft, timetable: Timetable, first: Slot, lastSlot: number, cause: Cause): void {
  const count = draft.countSlots(timetable, { from: first.slot, to: lastSlot });
  record(draft, first, { lastSlot, count }, cause);
}

/** `span` begins and ends with a slot of the schedule's cron. */
export function skipCronSlots(draft: Draft, span: Span, reason: SkipReason, detail: string): void {
  skipRange(draft, draft.timetable, draft.slotAt(span.from, 'cron'), span.to, { reason, detail });
}

function record(
  draft: Draft,
  first: Slot,
  extent: Pick<SkippedSlots, 'lastSlot' | 'count'>,
  { reason, detail, blockedBy }: Cause,
  waited?: HistoryRow,
): void {
  const { past } = draft.entry;
  const { origin, backfillId } = first;
  const own = { executionId: first.executionId, firstSlot: first.slot, reason, ...extent };
  const last = past.lastSkips?.[origin];
  const continues = last?.reason === reason && last.backfillId === backfillId && follows(draft, last, first);
  const merged = continues ? extend(last, own) : own;
  if (origin === 'cron' || origin === 'backfill') {
    past.lastSkips = { ...past.lastSkips, [origin]: { ...merged, backfillId } };
  }

  const row: HistoryRow = {
    ...draft.rowFor({ ...first, executionId: merged.executionId, slot: merged.firstSlot }, waited),
    state: 'skipped',
    skipReason: reason,
    reason: detail,
    lastSlot: merged.lastSlot,
    slotCount: merged.count,
    endTime: draft.now,
    concurrencyGroup: undefined,
  };
  if (continues && waited) draft.remove(waited);
  draft.write(row, continues ? 'skipped' : waited?.state);
  const skip: NewSkip = { ...own, origin, detail, blockedBy };
  if (origin === 'cron') skip.blockedInARow = countBlocked(draft, row, own);
  draft.plan.newSkips.push(skip);
}

/** One failed dependency is enough to need attention, because a daily job would take days to reach three. */
function countBlocked(draft: Draft, row: HistoryRow, { reason, count = 1 }: SkippedSlots): number | undefined {
  const { counters } = draft.entry;
  if (!BLOCKING.includes(reason)) {
    counters.blockedInARow = undefined;
    return undefined;
  }
  counters.blockedInARow = (counters.blockedInARow ?? 0) + count;
  if (reason === 'dependency' || counters.blockedInARow >= BLOCKED_AFTER) draft.listAsBlocked(row);
  return counters.blockedInARow;
}

function follows(draft: Draft, { lastSlot }: SkippedSlots, slot: Slot): boolean {
  const backfill = draft.backfillOf(slot);
  if (backfill) return new Timetable(backfill.timing).next(lastSlot) === slot.slot;
  // The present timetable cannot tell which slots there were before it.
  return lastSlot > (draft.entry.past.retimedAt ?? 0) && draft.timetable.next(lastSlot) === slot.slot;
}

function extend({ executionId, firstSlot, count }: SkippedSlots, next: SkippedSlots): SkippedSlots {
  return { ...next, executionId, firstSlot, count: count && next.count && count + next.count };
}
