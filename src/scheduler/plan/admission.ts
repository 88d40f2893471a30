/** The one admission check, for cron, catch-up, backfill, manual and rerun slots: which start, wait or are skipped. */

import { SECOND } from '../../common/clock.js';
import type { SkipReason } from '../../wire/slots.js';
import { type HistoryRow, isGoing } from '../history/row.js';
import type { BackfillJob, StoredSchedule } from '../model.js';
import { completeIfDone } from './backfill.js';
import type { DependencyStatus } from './dependencies.js';
import { Draft } from './draft.js';
import { lookAgainAfter, paceOf } from './due-slots.js';
import type { Plan, PlanContext } from './plan.js';
import { catchUpWindowOf, mostStartsAtOnce, overlapRuleOf, runsLeft, TOO_LATE } from './policy.js';
import { applyRunLimits } from './run-limits.js';
import { BLOCKED_AFTER } from './skips.js';
import { keepWaiting, skipWaiting, startWaiting } from './waiting.js';

const FIRST_LOOK = 100;
/** The oldest slots of a concurrency group are woken when there is room, so the others need not look often. */
const LOOK_IN_GROUP = 10 * SECOND;
const EARLIER_RUN = 'waiting for an earlier run to end';

export interface AdmissionInputs {
  /** The schedule's waiting slots, its runs that are going, and its uncounted outcomes. */
  open: readonly HistoryRow[];
  backfills: readonly BackfillJob[];
  /** By execution id. A slot that has none arrived after these were read, and is checked next time. */
  dependencies: ReadonlyMap<string, DependencyStatus>;
  /** The execution ids of the slots for which their concurrency group has room. */
  groupAdmits: ReadonlySet<string>;
}

export function planAdmission(entry: StoredSchedule, context: PlanContext, inputs: AdmissionInputs): Plan {
  const draft = new Draft(entry, context, inputs.backfills);
  draft.entry.admissionTime = undefined;
  const waiting = inputs.open.filter(({ state }) => state === 'waiting').sort(inStartingOrder);
  const runs = inputs.open.filter(({ state }) => state !== 'waiting');
  applyRunLimits(draft, runs);
  new Admission(draft, inputs, runs.filter(isGoing)).check(waiting);
  if (runsLeft(draft.entry) <= 0) {
    draft.entry.cursor = undefined;
    draft.rest();
  }
  draft.plan.backfills.forEach(completeIfDone);
  return draft.plan;
}

/** For a schedule whose runs could not be looked up: nothing is decided, and it is checked again soon. */
export function planLaterAdmission(entry: StoredSchedule, context: PlanContext): Plan {
  const draft = new Draft(entry, context);
  draft.entry.admissionTime = context.now + SECOND;
  return draft.plan;
}

/** A backfill's slots go last, so that they never delay others. */
function inStartingOrder(a: HistoryRow, b: HistoryRow): number {
  return Number(a.origin === 'backfill') - Number(b.origin === 'backfill') || a.slot - b.slot;
}

class Admission {
  /** The cron slots that go on waiting. */
  private readonly held: { row: HistoryRow; changed: boolean }[] = [];

  constructor(
    private readonly draft: Draft,
    private readonly inputs: AdmissionInputs,
    private readonly going: readonly HistoryRow[],
  ) {}

  check(waiting: readonly HistoryRow[]): void {
    const ready = waiting.filter((row) => this.isReady(row));
    this.startInOrder(this.going.length > 0 ? this.meetRunning(ready) : ready);
    const { draft, held } = this;
    const isNews = !draft.entry.past.blocked || held.some(({ changed }) => changed);
    if (held[0] && held.length >= BLOCKED_AFTER && isNews && this.isStuck(held[0].row))
      draft.listAsBlocked(held[0].row);
  }

  /** Deals with a slot that something other than overlap or its group stops. */
  private isReady(row: HistoryRow): boolean {
    const { draft } = this;
    const dependencies = this.inputs.dependencies.get(row.executionId);
    const isCron = row.origin === 'cron';
    // A slot that came due before a user's pause, and has not had to wait, is not held by the pause.
    if (isCron && draft.schedule.paused && row.skipReason) {
      // Its place in the group's queue must not hold up other schedules.
      if (row.skipReason === 'concurrency') keepWaiting(draft, row, 'paused', 'waiting for the schedule to be resumed');
    } else if (isCron && draft.plan.pausedItself) {
      skipWaiting(draft, row, { reason: 'paused', detail: draft.schedule.pausedReason ?? '' });
    } else if (dependencies === undefined) {
      draft.wakeAt('admissionTime', draft.now);
    } else if (isCron && draft.now - draft.dueTimeOfStart(row.slot) > catchUpWindowOf(draft)) {
      skipWaiting(draft, row, { reason: 'missed', detail: TOO_LATE });
    } else if (dependencies.kind === 'failed') {
      const { detail, scheduleName } = dependencies;
      skipWaiting(draft, row, { reason: 'dependency', detail, blockedBy: { scheduleName } });
    } else if (dependencies.kind === 'pending') {
      this.hold(row, 'dependency', `waiting for '${dependencies.scheduleName}' to complete`);
    } else {
      return !this.isBeyondMaxRuns(row);
    }
    return false;
  }

  /** Applies each slot's overlap rule, and returns the slots that may start beside the running ones. */
  private meetRunning(ready: readonly HistoryRow[]): HistoryRow[] {
    const { draft, going } = this;
    const under = (rule: string): HistoryRow[] =>
      ready.filter((row) => overlapRuleOf(draft.schedule.policy, row) === rule);
    const workflowId = going.find((run) => run.workflowId)?.workflowId;
    const skip = (row: HistoryRow, detail: string): void =>
      skipWaiting(draft, row, { reason: 'overlap', detail, blockedBy: workflowId ? { workflowId } : undefined });

    const [buffered, ...surplus] = under('buffer-one');
    const replacing = under('terminate-previous');
    // Only the newest goes on, because the others would be started just to be terminated.
    const newest = replacing.findLast(({ origin }) => origin !== 'backfill') ?? replacing.at(-1);
    for (const row of under('skip')) skip(row, 'an earlier run was still going');
    for (const row of surplus) skip(row, 'an earlier run was still going, and another slot was waiting');
    for (const row of replacing) if (row !== newest) skip(row, 'a newer slot took its place');
    for (const row of [buffered, newest, ...under('buffer-all')]) if (row) this.hold(row, 'overlap', EARLIER_RUN);
    if (newest) {
      const reason = `Replaced by a newer run of the schedule '${draft.schedule.name}'`;
      for (const { workflowId } of going) if (workflowId) draft.plan.terminations.push({ workflowId, reason });
    }
    return under('allow');
  }

  /** A slot with an overlap rule goes only if it is first. Those after it are checked again once it has started. */
  private startInOrder(ready: readonly HistoryRow[]): void {
    const { draft } = this;
    const { policy } = draft.schedule;
    const { claims } = draft.plan;
    for (const [index, row] of ready.entries()) {
      if (index > 0 && overlapRuleOf(policy, row) !== 'allow') {
        this.wait(row, 'overlap', EARLIER_RUN);
      } else if (policy?.concurrency && !this.inputs.groupAdmits.has(row.executionId)) {
        this.wait(row, 'concurrency', `waiting for room in the concurrency group '${policy.concurrency.group}'`);
        draft.wakeAt('admissionTime', draft.now + LOOK_IN_GROUP);
      } else if (claims.length < mostStartsAtOnce(draft.entry) && !this.isBeyondMaxRuns(row)) {
        startWaiting(draft, row);
      }
    }
    const hasMoved = claims.length + draft.plan.newSkips.length > 0;
    if (hasMoved && claims.length < ready.length) draft.wakeAt('admissionTime', draft.now + paceOf(draft, 1));
  }

  private isBeyondMaxRuns(row: HistoryRow): boolean {
    if (row.origin !== 'cron' || runsLeft(this.draft.entry) > 0) return false;
    skipWaiting(this.draft, row, { detail: 'maxRuns was reached while it waited' });
    return true;
  }

  /** Slots that catch-up has just offered together are a queue that moves, and no sign of trouble. */
  private isStuck(oldest: HistoryRow): boolean {
    return this.held.some(({ row }) => row.slot > oldest.createdTime);
  }

  private hold(row: HistoryRow, skipReason: SkipReason, reason: string): void {
    const { draft } = this;
    this.wait(row, skipReason, reason);
    // Reading a long queue is expensive, and its newest slot is in no hurry.
    const shortest = Math.max(FIRST_LOOK, (draft.entry.counters.waiting ?? 0) / 2);
    draft.wakeAt('admissionTime', draft.now + lookAgainAfter(draft.now - row.createdTime, shortest, SECOND));
  }

  private wait(row: HistoryRow, skipReason: SkipReason, reason: string): void {
    const changed = keepWaiting(this.draft, row, skipReason, reason);
    if (row.origin === 'cron') this.held.push({ row: changed ?? row, changed: changed !== undefined });
  }
}
