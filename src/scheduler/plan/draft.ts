/**
 * Builds one schedule's plan, on a copy of its state. Whatever its origin, a slot ends in `start` or in a skip, perhaps
 * after a wait for admission.
 */

import { randomUUID } from 'node:crypto';
import { millisecondsOf } from '../../wire/schedule-policy.js';
import type { SlotOrigin } from '../../wire/slots.js';
import type { HistoryRow } from '../history/row.js';
import type { BackfillJob, Slot, Span, StoredSchedule, WorkflowSchedule } from '../model.js';
import type { ExcludedDays } from './excluded-days.js';
import { jittered, jitterOffset } from './jitter.js';
import { forgetMissed, gapsOf } from './missed-spans.js';
import type { Plan, PlanContext } from './plan.js';
import { runsLeft } from './policy.js';
import { recordId } from './record-id.js';
import { nextMoveOf, type StartTime } from './start-times.js';
import { Timetable } from './timetable.js';
import { offsetsAt, realignedCursor } from './zone-change.js';

/** How soon after a start `pauseAfterFailures` first looks for its outcome. */
const FIRST_LOOK = 500;
/** The skipped slots that one transaction may count one by one, so that a long outage of many schedules stays cheap. */
const COUNTING_BUDGET = 100_000;

export class Draft {
  readonly plan: Plan;
  /** The copy, which is `plan.after`. */
  readonly entry: StoredSchedule;
  readonly now: number;
  timetable: Timetable;
  excluded: ExcludedDays | undefined;
  /** Whether the next slot is known to pass the admission check. */
  isIdle = false;
  private offset: number;
  private countingBudget: number;

  /** `backfills` are those whose slots the plan may start or skip. */
  constructor(
    before: StoredSchedule,
    readonly context: PlanContext,
    backfills: readonly BackfillJob[] = [],
  ) {
    this.now = context.now;
    this.entry = { ...before, counters: { ...before.counters }, past: { ...before.past } };
    this.plan = {
      before,
      after: this.entry,
      redefined: false,
      deleted: false,
      pausedItself: false,
      blockedAt: undefined,
      claims: [],
      history: [],
      removedRows: [],
      marks: [],
      newSkips: [],
      backfills: backfills.map((job) => ({ ...job })),
      terminations: [],
    };
    this.countingBudget = COUNTING_BUDGET / Math.max(1, context.batchSize);
    [this.timetable, this.excluded, this.offset] = this.readTiming();
    const cursor = realignedCursor(this.timetable, this.entry, this.now);
    if (cursor === before.cursor) return;
    this.entry.cursor = cursor;
    this.entry.past.offsets = offsetsAt(this.timetable, cursor);
    if (before.phase.kind === 'on-time') this.rest();
  }

  get schedule(): WorkflowSchedule {
    return this.entry.schedule;
  }

  /** When the cursor passes the slot. */
  dueTimeOf(slot: number): number {
    return jittered(slot, this.offset, this.timetable);
  }

  /** When the slot is to start, which differs from `dueTimeOf` if a calendar moves it. */
  dueTimeOfStart(slot: number): number {
    return this.dueTimeOf(slot) + (this.excluded?.movedTime(slot) ?? slot) - slot;
  }

  nextMove(): StartTime | undefined {
    return nextMoveOf(this.entry, this.timetable, this.excluded);
  }

  slotAt(slot: number, origin: SlotOrigin, backfill?: BackfillJob): Slot {
    const occasion = origin === 'manual' || origin === 'rerun' ? randomUUID() : (backfill?.id ?? origin);
    const executionId = recordId(this.entry, slot, occasion);
    return { executionId, slot, origin, backfillId: backfill?.id, overlap: backfill?.overlap };
  }

  /** For changes that leave the timing as it is. */
  redefine(changes: Partial<WorkflowSchedule>): void {
    this.entry.schedule = { ...this.schedule, ...changes, updatedTime: this.now };
    this.plan.redefined = true;
  }

  replaceSchedule(schedule: WorkflowSchedule): void {
    this.entry.schedule = schedule;
    this.redefine({});
    [this.timetable, this.excluded, this.offset] = this.readTiming();
  }

  /** After a change to the slots that `past` hides. */
  refreshTiming(): void {
    this.timetable = new Timetable(this.schedule, gapsOf(this.entry.past));
  }

  /** Every cron slot up to `slot` is accounted for. */
  moveCursorPast(slot: number): void {
    const { entry } = this;
    entry.lastSlot = slot;
    entry.cursor = runsLeft(entry) > 0 ? this.timetable.next(slot) : undefined;
    if (entry.past.gaps?.every(({ to }) => to < (entry.cursor ?? Infinity))) entry.past.gaps = undefined;
  }

  /** Leaves the schedule to the claim loop until its cursor or a moved slot is due, or its pause ends. */
  rest(): void {
    const { entry, schedule } = this;
    this.tidyPast();
    const move = this.nextMove();
    const dueTime = Math.min(
      entry.cursor === undefined ? Infinity : this.dueTimeOf(entry.cursor),
      move ? this.dueTimeOfStart(move.slot) : Infinity,
    );
    if (schedule.paused) entry.phase = { kind: 'paused', resumeTime: schedule.pausedUntil, heldSlot: this.heldSlot };
    else if (dueTime === Infinity) entry.phase = { kind: 'ended' };
    else entry.phase = { kind: 'on-time', dueTime };
  }

  get heldSlot(): number | undefined {
    return this.entry.phase.kind === 'paused' ? this.entry.phase.heldSlot : undefined;
  }

  /** It has no effect unless the schedule is paused. */
  set heldSlot(heldSlot: number | undefined) {
    if (this.entry.phase.kind === 'paused') this.entry.phase = { ...this.entry.phase, heldSlot };
  }

  wakeAt(loop: 'backlogTime' | 'admissionTime', time: number): void {
    this.entry[loop] = Math.min(this.entry[loop] ?? time, time);
  }

  /** `waited` is the slot's row, if it had to wait for admission. */
  start(slot: Slot, waited?: HistoryRow): void {
    const { entry, schedule, now } = this;
    const { policy, startWorkflowRequest: request } = schedule;
    const { cronExpression, zoneId } = this.timetable.cronAt(slot.slot);
    const isCron = slot.origin === 'cron';
    this.plan.claims.push({
      orgId: entry.orgId,
      scheduleName: entry.scheduleName,
      incarnation: entry.incarnation,
      executionId: slot.executionId,
      origin: slot.origin,
      scheduledTime: slot.slot,
      executionTime: now,
      dueTime: isCron ? this.dueTimeOfStart(slot.slot) : now,
      cron: cronExpression,
      zoneId,
      workflowName: request.name,
      request,
      bytes: entry.bytes,
    });
    this.isIdle = false;
    this.tally(slot, 'started', 1);
    if (slot.origin !== 'manual') forgetMissed(entry.past, slot.slot, this.timetable);
    if (isCron && policy?.maxRuns !== undefined) entry.counters.starts = (entry.counters.starts ?? 0) + 1;
    if (isCron) this.clearBlocked();
    if (policy?.timeout !== undefined) this.wakeAt('admissionTime', now + millisecondsOf(policy.timeout));
    // A plain cron slot gets its row when it is settled, which keeps a herd fast. Its record stands for it until then.
    if (isCron && !waited) return;
    const uncounted = policy?.pauseAfterFailures === undefined ? undefined : true;
    if (uncounted) this.wakeAt('admissionTime', now + FIRST_LOOK);
    this.write({ ...this.rowFor(slot, waited), state: 'starting', startTime: now, zoneId, uncounted }, waited?.state);
  }

  clearBlocked(): void {
    const { counters, past } = this.entry;
    if (counters.blockedInARow) counters.blockedInARow = undefined;
    if (past.blocked) past.blocked = undefined;
    this.plan.blockedAt = undefined;
  }

  listAsBlocked(row: HistoryRow): void {
    this.entry.past.blocked = true;
    this.plan.blockedAt = row;
  }

  /** What every row of this slot has, whatever its state. */
  rowFor({ executionId, slot, origin, backfillId, overlap }: Slot, waited?: HistoryRow): Omit<HistoryRow, 'state'> {
    const { orgId, scheduleName, incarnation, schedule } = this.entry;
    return {
      ...{ orgId, scheduleName, incarnation, executionId, slot, origin, backfillId, overlap },
      createdTime: waited?.createdTime ?? this.now,
      workflowName: schedule.startWorkflowRequest.name,
      zoneId: schedule.zoneId,
      concurrencyGroup: schedule.policy?.concurrency?.group,
    };
  }

  /** `previous` is the state in which the row is stored, unless this plan has written it already. */
  write(row: HistoryRow, previous: HistoryRow['state'] | undefined): void {
    const earlier = previous && this.plan.history.findLast((change) => change.row.executionId === row.executionId);
    if (earlier) earlier.row = row;
    else this.plan.history.push({ row, previous });
  }

  remove({ executionId }: HistoryRow): void {
    const index = this.plan.history.findLastIndex(({ row }) => row.executionId === executionId);
    if (index >= 0) this.plan.history.splice(index, 1);
    this.plan.removedRows.push(executionId);
  }

  backfillOf({ backfillId }: Slot): BackfillJob | undefined {
    return backfillId === undefined ? undefined : this.plan.backfills.find(({ id }) => id === backfillId);
  }

  tally(slot: Slot, counter: 'waiting' | 'started' | 'skipped', change: number): void {
    const backfill = this.backfillOf(slot);
    if (backfill) backfill[counter] += change;
  }

  /** `span` begins and ends with a slot. Undefined when counting is too expensive; each step costs one for each cron. */
  countSlots(timetable: Timetable, span: Span): number | undefined {
    if (span.from === span.to) return 1;
    const cost = timetable.crons.length;
    const limit = Math.ceil(Math.max(100, Math.min(this.countingBudget, 10_000)) / cost);
    const count = timetable.count(span, limit);
    this.countingBudget -= (count ?? limit) * cost;
    return count;
  }

  /** Notes what the next plan must know of the cursor, and forgets what lies behind both it and the clock. */
  private tidyPast(): void {
    const { entry, now } = this;
    const { past, cursor = Infinity } = entry;
    const offsets = offsetsAt(this.timetable, entry.cursor);
    if (offsets || past.offsets) past.offsets = offsets;
    if (this.excluded?.direction) past.movedUntil ??= now;
    else if (past.movedUntil) past.movedUntil = undefined;
    if (past.postponed?.length === 0) past.postponed = undefined;
    if (past.passedAhead?.every(({ to }) => to <= (entry.lastSlot ?? 0))) past.passedAhead = undefined;
    if (!past.advanced) return;
    const passed = past.advanced.filter((slot) => slot <= now && slot < cursor);
    if (passed.length > 0) entry.lastSlot = Math.max(entry.lastSlot ?? 0, ...passed);
    past.advanced =
      passed.length < past.advanced.length ? past.advanced.filter((slot) => !passed.includes(slot)) : undefined;
  }

  private readTiming(): [Timetable, ExcludedDays | undefined, number] {
    const { orgId, scheduleName, schedule, past } = this.entry;
    const { calendars, rules } = this.context;
    const offset = jitterOffset(scheduleName, schedule.policy?.jitterMaxMs ?? rules.jitterMaxMs);
    return [new Timetable(schedule, gapsOf(past)), calendars.of(orgId, schedule), offset];
  }
}
