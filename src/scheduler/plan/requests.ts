/** What a user can ask of single slots: run now, rerun, and cancel one that waits. */

import type { HistoryRow } from '../history/row.js';
import type { BackfillJob, StoredSchedule } from '../model.js';
import { completeIfDone } from './backfill.js';
import { Draft } from './draft.js';
import type { Plan, PlanContext } from './plan.js';
import { overlapRuleOf } from './policy.js';
import { offer, skipWaiting } from './waiting.js';

/** Its slot is the first row of the plan's history. */
export function planManualRun(entry: StoredSchedule, context: PlanContext): Plan {
  const draft = new Draft(entry, context);
  offer(draft, draft.slotAt(draft.now, 'manual'));
  return draft.plan;
}

/** Under an overlap rule a rerun queues, so that it is neither skipped nor terminates a newer run. */
export function planReruns(entry: StoredSchedule, context: PlanContext, slots: readonly number[]): Plan {
  const draft = new Draft(entry, context);
  const overlap = overlapRuleOf(entry.schedule.policy) === 'allow' ? undefined : 'buffer-all';
  for (const slot of slots) offer(draft, { ...draft.slotAt(slot, 'rerun'), overlap });
  return draft.plan;
}

/** The cancelled slot keeps its own row, so that it can still be looked up by its id. */
export function planSlotCancel(
  entry: StoredSchedule,
  context: PlanContext,
  row: HistoryRow,
  backfills: readonly BackfillJob[],
  actor: string,
): Plan {
  const draft = new Draft(entry, context, backfills);
  draft.entry.past.lastSkips = undefined;
  skipWaiting(draft, row, { reason: 'cancelled', detail: `cancelled${actor && ` by ${actor}`} while it waited` });
  draft.plan.backfills.forEach(completeIfDone);
  draft.wakeAt('admissionTime', draft.now);
  return draft.plan;
}
