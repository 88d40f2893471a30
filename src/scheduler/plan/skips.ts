/** Records of slots that did not start. Consecutive slots that were skipped for one reason share a record. */

import type { SkipReason } from '../../wire/slots.js';
import type { Slot } from '../model.js';
import type { SchedulePlan } from './schedule-plan.js';

interface Skipped {
  lastSlot: number;
  count: number | undefined;
  reason: SkipReason;
  detail: string;
}

export function planSkip({ plan, entry, timetable }: SchedulePlan, first: Slot, { detail, ...skipped }: Skipped): void {
  const { orgId, scheduleName, notes } = entry;
  const { origin, backfillId } = first;
  const own = { executionId: first.executionId, firstSlot: first.time, ...skipped };

  const last = notes.lastSkips?.[origin];
  const continues =
    last?.reason === own.reason && last.backfillId === backfillId && timetable.next(last.lastSlot) === own.firstSlot;
  const merged = continues
    ? {
        ...own,
        executionId: last.executionId,
        firstSlot: last.firstSlot,
        count: last.count && own.count && last.count + own.count,
      }
    : own;
  if (origin !== 'manual') notes.lastSkips = { ...notes.lastSkips, [origin]: { ...merged, backfillId } };

  const common = { orgId, scheduleName, origin, detail, recordedTime: plan.now };
  plan.newSkips.push({ ...common, ...own });
  plan.skips.set(merged.executionId, { ...common, ...merged });
}
