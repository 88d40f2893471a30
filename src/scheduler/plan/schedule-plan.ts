/** One schedule's share of a plan. Whatever its origin, a slot ends in `start` or `skip`, perhaps after a wait. */

import { randomUUID } from 'node:crypto';
import type { SkipReason, SlotOrigin } from '../../wire/slots.js';
import type { Entry, Slot, Span, WaitingSlot, WorkflowSchedule } from '../model.js';
import type { ExcludedDays } from './excluded-days.js';
import { jittered, jitterOffset } from './jitter.js';
import type { Plan } from './plan.js';
import { isGated, limitsOverlap, MAX_WAITING, needsOutcomes, remembersRuns, runsLeft } from './policy.js';
import { recordId } from './record-id.js';
import { planSkip } from './skips.js';
import { Timetable } from './timetable.js';

/** How soon after a start its outcome is first looked for. */
const FIRST_LOOK = 500;

export class SchedulePlan {
  readonly timetable: Timetable;
  readonly excluded: ExcludedDays | undefined;
  private readonly offset: number;

  constructor(
    readonly plan: Plan,
    readonly entry: Entry,
  ) {
    const { schedule } = entry;
    this.timetable = new Timetable(schedule, entry.notes.gaps);
    this.excluded = plan.calendars.of(entry.orgId, schedule);
    this.offset = jitterOffset(entry.scheduleName, schedule.policy?.jitterMaxMs ?? plan.rules.jitterMaxMs);
    plan.moved.add(entry);
  }

  get now(): number {
    return this.plan.now;
  }

  get schedule(): WorkflowSchedule {
    return this.entry.schedule;
  }

  dueTimeOf(slot: number): number {
    return jittered(slot, this.offset, this.timetable);
  }

  slotAt(time: number, origin: SlotOrigin, backfillId?: string): Slot {
    const occasion = origin === 'manual' ? randomUUID() : (backfillId ?? origin);
    return { executionId: recordId(this.entry, time, occasion), time, origin, backfillId };
  }

  /** For changes that leave the timing as it is. */
  redefine(changes: Partial<WorkflowSchedule>): void {
    this.entry.schedule = { ...this.schedule, ...changes, updatedTime: this.now };
    this.plan.redefined.add(this.entry);
  }

  /** Every cron slot up to `slot` is accounted for. */
  moveCursorPast(slot: number): void {
    const { entry } = this;
    entry.lastSlot = slot;
    entry.cursor = runsLeft(entry) > 0 ? this.timetable.next(slot) : undefined;
    if (entry.notes.gaps?.every(({ to }) => to < (entry.cursor ?? Number.POSITIVE_INFINITY)))
      entry.notes.gaps = undefined;
  }

  /** Leaves the schedule to the claim loop until its cursor is due or its pause ends. */
  rest(): void {
    const { entry, schedule } = this;
    if (schedule.paused) entry.dueTime = schedule.pausedUntil;
    else entry.dueTime = entry.cursor === undefined ? undefined : this.dueTimeOf(entry.cursor);
  }

  wakeAt(lane: 'backlogTime' | 'gateTime', time: number): void {
    this.entry[lane] = Math.min(this.entry[lane] ?? time, time);
  }

  /** Starts the slot, or brings it to the gate when a policy has a say. */
  offer(slot: Slot): void {
    const { entry, schedule } = this;
    const waiting = entry.notes.waiting ?? 0;
    if (!isGated(schedule.policy)) {
      this.start(slot);
    } else if (waiting >= MAX_WAITING) {
      this.skip(slot, this.reasonToWait(), `${MAX_WAITING} slots were already waiting`);
    } else {
      entry.notes.waiting = waiting + 1;
      this.tally(slot, 'waiting', 1);
      const { orgId, scheduleName } = entry;
      this.plan.waiting.add({ orgId, scheduleName, ...slot, since: this.now, waitsFor: undefined });
      this.wakeAt('gateTime', this.now);
    }
  }

  leaveGate(slot: WaitingSlot): void {
    this.entry.notes.waiting = (this.entry.notes.waiting ?? 1) - 1 || undefined;
    this.tally(slot, 'waiting', -1);
    if (!this.plan.waiting.delete(slot)) this.plan.leftTheGate.push(slot);
  }

  start(slot: Slot): void {
    const { entry, schedule, now } = this;
    const { orgId, scheduleName } = entry;
    const { executionId, origin, time } = slot;
    const { cronExpression, zoneId } = this.timetable.cronAt(time);
    this.plan.claims.push({
      orgId,
      scheduleName,
      executionId,
      origin,
      scheduledTime: time,
      executionTime: now,
      dueTime: origin === 'cron' ? this.dueTimeOf(time) : now,
      cron: cronExpression,
      zoneId,
      request: schedule.startWorkflowRequest,
    });
    this.tally(slot, 'started', 1);
    if (origin === 'cron' && schedule.policy?.maxRuns !== undefined) entry.notes.starts = (entry.notes.starts ?? 0) + 1;
    if (!remembersRuns(entry)) return;
    const run = { orgId, scheduleName, executionId, slot: time, origin, startTime: now };
    this.plan.runs.push({ ...run, workflowId: undefined, status: 'POLLED', watched: true });
    if (needsOutcomes(entry)) this.wakeAt('gateTime', now + FIRST_LOOK);
  }

  skip(slot: Slot, reason: SkipReason, detail: string): void {
    this.tally(slot, 'skipped', 1);
    planSkip(this, slot, { lastSlot: slot.time, count: 1, reason, detail });
  }

  /** `span` begins and ends with a slot of this schedule's cron. */
  skipCronSlots(span: Span, reason: SkipReason, detail: string): void {
    const count = this.plan.countSlots(this.timetable, span);
    planSkip(this, this.slotAt(span.from, 'cron'), { lastSlot: span.to, count, reason, detail });
  }

  reasonToWait(): SkipReason {
    const { policy } = this.schedule;
    return policy?.dependsOn?.length && !limitsOverlap(policy) ? 'dependency' : 'overlap';
  }

  private tally({ backfillId }: Slot, counter: 'waiting' | 'started' | 'skipped', change: number): void {
    const backfill = backfillId && this.plan.backfills.get(backfillId);
    if (backfill) backfill[counter] += change;
  }
}
