/** The punctual lane: claims slots as they come due, in batches that grow while they come back full. */

import { keyOf } from '../model.js';
import { advanceCursor, BLOCKED_RETRY, fallBehind } from '../plan/due-slots.js';
import { SchedulePlan } from '../plan/schedule-plan.js';
import { briefly, type LaneParts, timeUntilWork, WHILE_LOCKED } from './lane.js';

const GROWTH = 15;
/** On SQLite a batch holds up requests, so none takes much more than 50 ms. */
const LARGEST_BATCH = 1000;

export class ClaimLane {
  private batchSize: number;

  constructor(
    private readonly parts: LaneParts,
    private readonly options: { firstBatchSize: number; pollingInterval: number },
  ) {
    this.batchSize = options.firstBatchSize;
  }

  /** Whether the last batch came back full. */
  get isBusy(): boolean {
    return this.batchSize !== this.options.firstBatchSize;
  }

  async turn(): Promise<number> {
    const { queue, dispatcher, clock } = this.parts;
    const { firstBatchSize, pollingInterval } = this.options;
    if (this.isBusy && dispatcher.room() === 0) await briefly(clock, dispatcher.progress());
    const wait = await timeUntilWork(this.parts, await queue.nextTime('punctual'), pollingInterval);
    const limit = Math.min(this.batchSize, dispatcher.room());
    const taken = wait > 0 ? 0 : await this.claim(limit);
    if (taken > 0 && taken === limit) {
      this.batchSize = Math.max(Math.min(this.batchSize * GROWTH, LARGEST_BATCH), firstBatchSize + 1);
      return 0;
    }
    this.batchSize = firstBatchSize;
    dispatcher.endHerd();
    return wait > 0 ? wait : taken > 0 ? 0 : WHILE_LOCKED;
  }

  /** Answers with how many schedules it took. Their starts go on while the next batch is claimed. */
  private async claim(limit: number): Promise<number> {
    const { planner, clock } = this.parts;
    const { result, dispatch } = await planner.commit({
      lock: (tx) => tx.lockDue('punctual', clock.now(), limit),
      decide: async (plan, { entries, unreadable }, tx) => {
        const retrying = await tx.retrying(entries);
        for (const entry of entries) {
          const schedule = new SchedulePlan(plan, entry);
          if (retrying.size > 0 && retrying.has(keyOf(entry))) fallBehind(schedule, BLOCKED_RETRY);
          else advanceCursor(schedule, 1);
        }
        return entries.length + unreadable.length;
      },
    });
    void dispatch(result === limit);
    return result;
  }
}
