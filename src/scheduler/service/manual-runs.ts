/** "Run now": one slot at the present instant, through the same gate as any other. */

import { Conflict } from '../../common/errors.js';
import type { SlotRecord } from '../../wire/schedule-history.js';
import type { Dispatcher } from '../firing/dispatcher.js';
import type { GateLane } from '../firing/gate-lane.js';
import type { ScheduleKey } from '../model.js';
import { SchedulePlan } from '../plan/schedule-plan.js';
import { type Context, entryIn, keyFor, noSuchSchedule } from './context.js';
import { showRecord, showSkip, showWaiting } from './slot-records.js';
import type { Timeline } from './timeline.js';

/** Enough to terminate an earlier run, pass the gate and see the start settled. */
const STEPS_FOLLOWED = 4;

export class ManualRuns {
  constructor(
    private readonly context: Context,
    private readonly gate: GateLane,
    private readonly dispatcher: Dispatcher,
    private readonly timeline: Timeline,
  ) {}

  /** Answers once the slot has started, been skipped, or has to wait. */
  async runNow(name: string): Promise<SlotRecord> {
    const key = keyFor(this.context, name);
    const { result: executionId, dispatch } = await this.context.planner.commit({
      lock: (tx) => tx.lock([key], 'wait'),
      decide: async (plan, rows, tx) => {
        const schedule = new SchedulePlan(plan, entryIn(rows, name));
        if (await tx.isFiringPaused())
          throw new Conflict('All firing is paused; /api/scheduler/admin/resume ends that');
        const slot = schedule.slotAt(plan.now, 'manual');
        schedule.offer(slot);
        return slot.executionId;
      },
    });
    await dispatch();

    let record = await this.find(key, executionId);
    for (let step = 0; step < STEPS_FOLLOWED && ['WAITING', 'POLLED'].includes(record.state); step++) {
      // The slot is stored, so a fault here only leaves it to the loops.
      await (record.state === 'WAITING' ? this.gate.visit(key).catch(() => {}) : this.dispatcher.progress());
      record = await this.find(key, executionId);
    }
    await this.timeline.addStatuses([record]);
    return record;
  }

  /** Looks in the order in which a slot moves. */
  private async find(key: ScheduleKey, executionId: string): Promise<SlotRecord> {
    const { queue, dao, history } = this.context;
    const waiting = (await queue.waitingSlots([key])).find((slot) => slot.executionId === executionId);
    if (waiting) return showWaiting(waiting);
    const record = await dao.readExecutionRecord(key.orgId, executionId);
    if (record) return showRecord(record);
    const skip = await history.skip(key, executionId);
    if (skip) return showSkip(skip);
    throw noSuchSchedule(key.scheduleName);
  }
}
