/** Catch-up and backfill, in small paced batches that give way to punctual slots. */

import { SECOND } from '../../common/clock.js';
import type { ScheduleTransaction } from '../due-queue.js';
import { slotStatusesOf } from '../history/slot-status.js';
import { type BackfillJob, groupByKey, keyOf, type StoredSchedule } from '../model.js';
import { type BacklogInputs, nextWindowOf, planBacklog } from '../plan/backfill.js';
import type { Plan } from '../plan/plan.js';
import { briefly, type LoopParts, timeUntilWork, WHILE_LOCKED } from './loop-parts.js';

const LARGEST_BATCH = 500;
/** Each schedule gets a tenth of a second's starts at a time. */
const TICKS_A_SECOND = 10;

export class BacklogLoop {
  constructor(
    private readonly parts: LoopParts,
    private readonly catchUpRate: number,
    private readonly isClaimLoopBusy: () => boolean,
  ) {}

  async tick(): Promise<number> {
    const { queue, planner, capacity, path, clock } = this.parts;
    const wait = await timeUntilWork(this.parts, await queue.nextTime('backlog'), SECOND);
    if (wait > 0) return wait;
    if (this.isClaimLoopBusy() || capacity.isHalfFull()) return 50;

    const batch = Math.min(LARGEST_BATCH, Math.ceil(capacity.room() / 4));
    const share = Math.max(1, Math.min(batch, Math.floor(this.catchUpRate / TICKS_A_SECOND)));
    const { plans, claimed } = await planner.commit({
      purpose: 'firing',
      lock: (tx) => tx.lockDue('backlog', clock.now(), capacity.limits(Math.ceil(batch / share))),
      async decide({ entries }, context, tx) {
        const retrying = await tx.retrying(entries);
        const backfills = groupByKey(await tx.runningBackfills(entries));
        const plans: Plan[] = [];
        for (const entry of entries) {
          const backfill = backfills.get(keyOf(entry))?.find(({ cursor }) => cursor !== undefined);
          const known = backfill?.onlyMissing ? await readWindow(tx, entry, backfill) : undefined;
          plans.push(
            planBacklog(entry, context, { share, retryingSince: retrying.get(keyOf(entry)), backfill, known }),
          );
        }
        return { plans, result: undefined };
      },
    });
    await briefly(clock, path.startAndSettle(claimed));
    return plans.length > 0 ? 0 : WHILE_LOCKED;
  }
}

/** A slot may have run since the backfill was asked for, so each is checked again just before it is offered. */
async function readWindow(
  tx: ScheduleTransaction,
  entry: StoredSchedule,
  backfill: BackfillJob,
): Promise<BacklogInputs['known']> {
  const window = nextWindowOf(backfill);
  return { window, statusOf: slotStatusesOf(await tx.knownSlots(entry, window), entry, []) };
}
