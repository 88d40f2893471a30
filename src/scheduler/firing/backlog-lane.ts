/** The backlog lane: catch-up and backfill, in small paced batches that give way to punctual slots. */

import { SECOND } from '../../common/clock.js';
import { type BackfillJob, groupByKey, keyOf } from '../model.js';
import { advanceBackfill } from '../plan/backfill.js';
import { advanceCursor, BLOCKED_RETRY, lookAgainAfter, paceOf } from '../plan/due-slots.js';
import { SchedulePlan } from '../plan/schedule-plan.js';
import { briefly, type LaneParts, timeUntilWork, WHILE_LOCKED } from './lane.js';

const LARGEST_BATCH = 500;
/** Each schedule gets a tenth of a second's starts at a time. */
const TURNS_A_SECOND = 10;
/** The longest between two looks at a schedule whose start is being retried. */
const LONGEST_BLOCKED = 2 * SECOND;

export class BacklogLane {
  constructor(
    private readonly parts: LaneParts,
    private readonly catchUpRate: number,
    private readonly isPunctualLaneBusy: () => boolean,
  ) {}

  async turn(): Promise<number> {
    const { queue, planner, dispatcher, clock } = this.parts;
    const wait = await timeUntilWork(this.parts, await queue.nextTime('backlog'), SECOND);
    if (wait > 0) return wait;
    if (this.isPunctualLaneBusy() || dispatcher.isHalfFull()) return 50;

    const batch = Math.min(LARGEST_BATCH, Math.ceil(dispatcher.room() / 4));
    const share = Math.max(1, Math.min(batch, Math.floor(this.catchUpRate / TURNS_A_SECOND)));
    const { result, dispatch } = await planner.commit({
      lock: (tx) => tx.lockDue('backlog', clock.now(), Math.ceil(batch / share)),
      decide: async (plan, { entries }, tx) => {
        const retrying = await tx.retrying(entries);
        const backfills = groupByKey(await tx.runningBackfills(entries));
        for (const entry of entries) {
          const key = keyOf(entry);
          const schedule = new SchedulePlan(plan, entry);
          const since = retrying.get(key);
          if (since === undefined) replay(schedule, backfills.get(key) ?? [], share);
          else entry.backlogTime = plan.now + lookAgainAfter(plan.now - since, BLOCKED_RETRY, LONGEST_BLOCKED);
        }
        return entries.length;
      },
    });
    await briefly(clock, dispatch());
    return result > 0 ? 0 : WHILE_LOCKED;
  }
}

/** The cursor comes first, then the oldest backfill. */
function replay(schedule: SchedulePlan, backfills: readonly BackfillJob[], share: number): void {
  const { entry, plan, now } = schedule;
  entry.backlogTime = undefined;
  let taken = entry.dueTime === undefined ? advanceCursor(schedule, share) : 0;
  const backfill = backfills.find(({ cursor }) => cursor !== undefined);
  if (!backfill) return;
  plan.backfills.set(backfill.id, backfill);
  taken += advanceBackfill(schedule, backfill, share - taken);
  schedule.wakeAt('backlogTime', now + paceOf(schedule, taken));
}
