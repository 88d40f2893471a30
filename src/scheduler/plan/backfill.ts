/** A backfill has a cursor of its own, which moves over past slots at the catch-up rate. */

import type { HistoryRow } from '../history/row.js';
import type { SlotStatus } from '../history/slot-status.js';
import type { BackfillJob, Span, StoredSchedule } from '../model.js';
import { Draft } from './draft.js';
import { advanceCursor, BLOCKED_RETRY, lookAgainAfter, paceOf } from './due-slots.js';
import { excludedBy } from './excluded-days.js';
import type { Plan, PlanContext } from './plan.js';
import { roomForReplay } from './policy.js';
import { skipRange } from './skips.js';
import { runsWhenMoved } from './start-times.js';
import { Timetable } from './timetable.js';
import { dropWaiting, offer } from './waiting.js';

/** The slots that an `onlyMissing` backfill looks at in one step. */
const WINDOW = 500;
/** The longest between two looks at a schedule whose start is being retried. */
const LONGEST_BLOCKED = 2000;

export interface BacklogInputs {
  /** The most slots to take. */
  share: number;
  /** Since when one of the schedule's starts is being retried. Nothing more is offered until that is over. */
  retryingSince: number | undefined;
  /** The oldest backfill that has slots left. */
  backfill: BackfillJob | undefined;
  /** For an `onlyMissing` backfill: what has become of the slots of its next window. */
  known?: { window: Span; statusOf(slot: number): SlotStatus };
}

/** A cursor that is behind comes first, then the backfill. */
export function planBacklog(entry: StoredSchedule, context: PlanContext, inputs: BacklogInputs): Plan {
  const { share, retryingSince, backfill, known } = inputs;
  const draft = new Draft(entry, context, backfill ? [backfill] : []);
  if (retryingSince !== undefined) {
    draft.entry.backlogTime = draft.now + lookAgainAfter(draft.now - retryingSince, BLOCKED_RETRY, LONGEST_BLOCKED);
    return draft.plan;
  }
  draft.entry.backlogTime = undefined;
  const taken = entry.phase.kind === 'on-time' ? 0 : advanceCursor(draft, share);
  const [job] = draft.plan.backfills;
  if (!job) return draft.plan;
  const total = taken + advanceBackfill(draft, job, share - taken, known);
  const passedOver = total === 0 && job.cursor !== backfill?.cursor;
  draft.wakeAt('backlogTime', draft.now + (passedOver ? 0 : paceOf(draft, total)));
  return draft.plan;
}

export function planNewBackfill(entry: StoredSchedule, context: PlanContext, job: BackfillJob): Plan {
  const draft = new Draft(entry, context, [job]);
  draft.plan.backfills.forEach(completeIfDone);
  draft.wakeAt('backlogTime', draft.now);
  return draft.plan;
}

export function planBackfillCancel(
  entry: StoredSchedule,
  context: PlanContext,
  job: BackfillJob,
  open: readonly HistoryRow[],
): Plan {
  const draft = new Draft(entry, context, [{ ...job, state: 'CANCELLED', cursor: undefined }]);
  for (const row of open) if (row.state === 'waiting' && row.backfillId === job.id) dropWaiting(draft, row);
  return draft.plan;
}

/** The span of the next slots of a backfill that has some left. */
export function nextWindowOf({ timing, cursor = 0, to }: BackfillJob): Span {
  const timetable = new Timetable(timing);
  let last = cursor;
  for (let count = 1; count < WINDOW && last < to; count++) last = timetable.next(last) ?? to;
  return { from: cursor, to: Math.min(last, to) };
}

/** Returns how many slots it took. */
function advanceBackfill(draft: Draft, job: BackfillJob, share: number, known: BacklogInputs['known']): number {
  const timetable = new Timetable(job.timing);
  const limit = Math.min(share, roomForReplay(draft.entry));
  let taken = 0;
  while (job.cursor !== undefined && taken < limit && job.cursor <= (known?.window.to ?? job.to)) {
    const day = draft.excluded?.dayOf(job.cursor);
    let last = job.cursor;
    if (day?.calendar !== undefined && !runsWhenMoved(timetable, draft.excluded, job.cursor)) {
      if (!draft.excluded?.direction) last = timetable.previous(Math.min(day.end, job.to)) ?? last;
      const cause = { reason: 'calendar', detail: excludedBy(day.calendar) } as const;
      skipRange(draft, timetable, draft.slotAt(job.cursor, 'backfill', job), last, cause);
      taken++;
    } else if (!known || known.statusOf(job.cursor) === 'missing') {
      offer(draft, draft.slotAt(job.cursor, 'backfill', job));
      taken++;
    }
    const next = timetable.next(last);
    job.cursor = next !== undefined && next <= job.to ? next : undefined;
  }
  completeIfDone(job);
  return taken;
}

export function completeIfDone(job: BackfillJob): void {
  if (job.state === 'RUNNING' && job.cursor === undefined && job.waiting === 0) job.state = 'COMPLETED';
}
