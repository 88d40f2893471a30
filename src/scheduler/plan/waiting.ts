/** Slots on their way into and out of the wait for admission. */

import type { Policy } from '../../wire/schedule-policy.js';
import type { SkipReason } from '../../wire/slots.js';
import type { HistoryRow } from '../history/row.js';
import type { Slot } from '../model.js';
import type { Draft } from './draft.js';
import { MAX_WAITING, needsAdmission, overlapRuleOf } from './policy.js';
import { type Cause, skipSlot } from './skips.js';

/** Starts the slot, or makes it wait for the admission check when a policy has a say. */
export function offer(draft: Draft, slot: Slot): void {
  const { counters, schedule } = draft.entry;
  const waiting = counters.waiting ?? 0;
  if (draft.isIdle || !needsAdmission(schedule.policy, slot)) {
    draft.start(slot);
  } else if (waiting >= MAX_WAITING) {
    const reason = reasonToWait(schedule.policy, slot);
    skipSlot(draft, slot, { reason, detail: `${MAX_WAITING} slots were already waiting` });
  } else {
    counters.waiting = waiting + 1;
    draft.tally(slot, 'waiting', 1);
    draft.write({ ...draft.rowFor(slot), state: 'waiting' }, undefined);
    draft.wakeAt('admissionTime', draft.now);
  }
}

export function startWaiting(draft: Draft, row: HistoryRow): void {
  endWait(draft, row);
  draft.start(row, row);
}

/** Without a reason, it is skipped for what it was waiting for. */
export function skipWaiting(draft: Draft, row: HistoryRow, cause: Omit<Cause, 'reason'> & Partial<Cause>): void {
  endWait(draft, row);
  const reason = cause.reason ?? row.skipReason ?? reasonToWait(draft.schedule.policy, row);
  skipSlot(draft, row, { ...cause, reason }, row);
}

/** Leaves no row behind. */
export function dropWaiting(draft: Draft, row: HistoryRow): void {
  endWait(draft, row);
  draft.remove(row);
}

/** Records what the slot waits for. Returns its row if that has changed. */
export function keepWaiting(
  draft: Draft,
  row: HistoryRow,
  skipReason: SkipReason,
  reason: string,
): HistoryRow | undefined {
  const concurrencyGroup = draft.schedule.policy?.concurrency?.group;
  if (row.skipReason === skipReason && row.reason === reason && row.concurrencyGroup === concurrencyGroup) return;
  const changed = { ...row, skipReason, reason, concurrencyGroup };
  draft.write(changed, 'waiting');
  return changed;
}

function endWait(draft: Draft, row: HistoryRow): void {
  const { counters } = draft.entry;
  counters.waiting = (counters.waiting ?? 1) - 1 || undefined;
  draft.tally(row, 'waiting', -1);
}

function reasonToWait(policy: Policy | undefined, slot: Slot): SkipReason {
  if (overlapRuleOf(policy, slot) !== 'allow') return 'overlap';
  if (policy?.dependsOn?.length) return 'dependency';
  return policy?.concurrency ? 'concurrency' : 'overlap';
}
