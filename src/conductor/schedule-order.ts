/** Keeps the starts of one schedule in their order, so that a catch-up reaches the server oldest first. */

import { type Clock, SECOND } from '../common/clock.js';
import { waitAtMost } from '../common/lifecycle.js';
import type { SlotStart } from '../scheduler/workflow-starter.js';

/** A batch waits no longer for the one before it, or a slow server would let the queue grow without end. */
const LONGEST_WAIT = 2 * SECOND;
const REPLAYED_AFTER = 5 * SECOND;

/** A punctual slot does not queue behind its schedule's backfill. */
function queueOf({ executionId, request: { input } }: SlotStart): string {
  const isReplayed = Number(input._executedTime) - Number(input._scheduledTime) > REPLAYED_AFTER;
  return `${isReplayed} ${input._startedByScheduler ?? executionId}`;
}

export class ScheduleOrder {
  private readonly tails = new Map<string, { batch: object; done: Promise<unknown> }>();

  constructor(private readonly clock: Clock) {}

  /** `send` must not reject. `batch` is any object that the starts of one call share. */
  inOrder<Result>(start: SlotStart, batch: object, send: () => Promise<Result>): Promise<Result> {
    const queue = queueOf(start);
    const before = this.tails.get(queue);
    const ready = before && (before.batch === batch ? before.done : waitAtMost(this.clock, LONGEST_WAIT, before.done));
    const done = (ready ? ready.then(send) : send()).finally(() => {
      if (this.tails.get(queue)?.done === done) this.tails.delete(queue);
    });
    this.tails.set(queue, { batch, done });
    return done;
  }
}
