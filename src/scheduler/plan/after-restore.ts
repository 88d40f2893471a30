/** What a restored schedule does with the slots that may have run since the backup. */

import type { HistoryRow } from '../history/row.js';
import type { StoredSchedule } from '../model.js';
import { Draft } from './draft.js';
import { endTimedPause } from './due-slots.js';
import { recordMissedSlots } from './passed-slots.js';
import type { Plan, PlanContext } from './plan.js';
import { skipWaiting } from './waiting.js';

const RESTORED = 'the database was restored from a backup, so it may have run';

/** Records every slot that is due or waiting as missed. Afterwards no loop has work for the schedule at `now`. */
export function planAfterRestore(stored: StoredSchedule, context: PlanContext, open: readonly HistoryRow[]): Plan {
  const draft = new Draft(stored, { ...context, firingPaused: true });
  const { entry, now } = draft;
  // A backfill's waiting slots stay with their backfill, which the user can cancel.
  const waiting = open.filter(({ state, backfillId }) => state === 'waiting' && backfillId === undefined);
  for (const row of waiting.sort((a, b) => a.slot - b.slot)) {
    skipWaiting(draft, row, { reason: 'missed', detail: RESTORED });
  }
  endTimedPause(draft);
  if (!draft.schedule.paused) recordMissedSlots(draft, now, RESTORED);
  // These slots may have run, so a clock that is set back must not return to them.
  entry.past.missed = undefined;
  draft.rest();
  for (const loop of ['backlogTime', 'admissionTime'] as const) {
    if (entry[loop] !== undefined) entry[loop] = now + 1;
  }
  return draft.plan;
}
