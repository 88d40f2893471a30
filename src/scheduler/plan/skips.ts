/** Records of slots that did not start. Consecutive slots that were skipped for one reason share a record. */

import type { SkipReason } from '../../wire/slots.js';
import type { SkippedSlots, Slot } from '../model.js';
import type { SchedulePlan } from './schedule-plan.js';
import { Timetable } from './timetable.js';

interface Skipped {
  lastSlot: number;
  count: number | undefined;
  reason: SkipReason;
  detail: string;
}

export function planSkip(schedule: SchedulePlan, first: Slot, { detail, ...skipped }: Skipped): void {
  const { plan, entry } = schedule;
  const { orgId, scheduleName, notes } = entry;
  const { origin, backfillId } = first;
  const own = { executionId: first.executionId, firstSlot: first.time, ...skipped };

  const last = notes.lastSkips?.[origin];
  const continues = last?.reason === own.reason && last.backfillId === backfillId && follows(schedule, last, first);
  const merged = continues ? extend(last, own) : own;
  if (origin !== 'manual') notes.lastSkips = { ...notes.lastSkips, [origin]: { ...merged, backfillId } };

  const common = { orgId, scheduleName, origin, detail, recordedTime: plan.now };
  plan.newSkips.push({ ...common, ...own });
  plan.skips.set(merged.executionId, { ...common, ...merged });
}

function follows({ plan, entry, timetable }: SchedulePlan, { lastSlot }: SkippedSlots, slot: Slot): boolean {
  const backfill = slot.backfillId && plan.backfills.get(slot.backfillId);
  if (backfill) return new Timetable(backfill.timing).next(lastSlot) === slot.time;
  // The present timetable cannot tell which slots there were before it.
  return lastSlot > (entry.notes.retimedAt ?? 0) && timetable.next(lastSlot) === slot.time;
}

function extend({ executionId, firstSlot, count }: SkippedSlots, next: SkippedSlots): SkippedSlots {
  return { ...next, executionId, firstSlot, count: count && next.count && count + next.count };
}
