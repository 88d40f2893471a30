/** The one gate for punctual, catch-up, backfill and manual slots: which start, which wait and which are skipped. */

import { SECOND } from '../../common/clock.js';
import type { SkipReason } from '../../wire/slots.js';
import type { ObservedRun } from '../due-queue.js';
import { keyOf, type Run, type WaitingSlot } from '../model.js';
import type { Verdict } from './dependencies.js';
import { catchUpWindowOf, lookAgainAfter, paceOf, TOO_LATE } from './due-slots.js';
import { limitsOverlap, needsOutcomes, runsLeft } from './policy.js';
import { observeRuns, type Statuses } from './runs.js';
import type { SchedulePlan } from './schedule-plan.js';

const FIRST_LOOK = 100;

/** What was read before the row was locked. A slot with no verdict arrived after that, and is judged next time. */
export interface Evidence {
  statuses: Statuses;
  /** The keys of the schedules about whose runs the engine gave no answer. */
  unanswered: ReadonlySet<string>;
  verdicts: ReadonlyMap<string, Verdict>;
}

/** `waiting` and `runs` were read under the row's lock. */
export function judgeAtGate(
  schedule: SchedulePlan,
  waiting: readonly WaitingSlot[],
  runs: readonly ObservedRun[],
  evidence: Evidence,
): void {
  const { entry, now } = schedule;
  if (evidence.unanswered.has(keyOf(entry))) {
    entry.gateTime = now + SECOND;
    return;
  }
  entry.gateTime = undefined;
  entry.notes.gateVisits = (entry.notes.gateVisits ?? 0) + 1;
  const going = observeRuns(schedule, runs, evidence.statuses);
  const gate = new Gate(schedule);
  const ready = waiting.toSorted(inTurn).filter((slot) => gate.isReady(slot, evidence.verdicts.get(slot.executionId)));
  if (limitsOverlap(entry.schedule.policy) && going.length > 0) gate.meetRunning(ready, going);
  else gate.open(ready);

  const latest = going.at(-1);
  if (latest && needsOutcomes(entry))
    schedule.wakeAt('gateTime', now + lookAgainAfter(now - latest.startTime, FIRST_LOOK, 10 * SECOND));
  if (runsLeft(entry) <= 0) {
    entry.cursor = undefined;
    schedule.rest();
  }
}

/** A backfill's slots go last, so that they never delay others. */
function inTurn(a: WaitingSlot, b: WaitingSlot): number {
  return Number(a.origin === 'backfill') - Number(b.origin === 'backfill') || a.time - b.time;
}

class Gate {
  private readonly justPaused: boolean;

  constructor(private readonly schedule: SchedulePlan) {
    this.justPaused = schedule.plan.pausedThemselves.includes(schedule.entry);
  }

  /** Deals with a slot that something other than overlap stops. */
  isReady(slot: WaitingSlot, verdict: Verdict | undefined): boolean {
    const { schedule } = this;
    const isCron = slot.origin === 'cron';
    // A slot that came due before a user's pause, and has not had to wait, is not held by it.
    if (isCron && schedule.schedule.paused && slot.waitsFor) return false;
    if (isCron && this.justPaused) this.turnAway(slot, 'paused', schedule.schedule.pausedReason ?? '');
    else if (verdict === undefined) schedule.wakeAt('gateTime', schedule.now);
    else if (isCron && schedule.now - schedule.dueTimeOf(slot.time) > catchUpWindowOf(schedule)) {
      this.turnAway(slot, 'missed', TOO_LATE);
    } else if (verdict.kind === 'failed') this.turnAway(slot, 'dependency', verdict.detail);
    else if (verdict.kind === 'pending') this.hold(slot, 'dependency');
    else return !this.isBeyondMaxRuns(slot);
    return false;
  }

  /** Nothing is in the way. Under an overlap rule only the first starts, and the next is judged by how that goes. */
  open(ready: readonly WaitingSlot[]): void {
    const { schedule } = this;
    const passing = limitsOverlap(schedule.schedule.policy) ? ready.slice(0, 1) : ready;
    for (const slot of passing) {
      if (this.isBeyondMaxRuns(slot)) continue;
      schedule.leaveGate(slot);
      schedule.start(slot);
    }
    for (const slot of ready.slice(passing.length)) this.noteWaiting(slot, 'overlap');
    if (passing.length < ready.length) schedule.wakeAt('gateTime', schedule.now + paceOf(schedule, 1));
  }

  meetRunning(ready: readonly WaitingSlot[], going: readonly Run[]): void {
    const rule = this.schedule.schedule.policy?.overlap;
    if (rule === 'terminate-previous') {
      this.replaceRunning(ready, going);
      return;
    }
    const room = rule === 'skip' ? 0 : rule === 'buffer-one' ? 1 : ready.length;
    const detail = `an earlier run was still going${room > 0 ? ', and another slot was waiting' : ''}`;
    for (const slot of ready.slice(0, room)) this.hold(slot, 'overlap');
    for (const slot of ready.slice(room)) this.turnAway(slot, 'overlap', detail);
  }

  /** Only the newest slot goes on: the others would be started just to be terminated. */
  private replaceRunning(ready: readonly WaitingSlot[], going: readonly Run[]): void {
    const { plan, entry } = this.schedule;
    const newest = ready.findLast(({ origin }) => origin !== 'backfill') ?? ready.at(-1);
    if (!newest) return;
    for (const slot of ready) if (slot !== newest) this.turnAway(slot, 'overlap', 'a newer slot took its place');
    this.hold(newest, 'overlap');
    const reason = `Replaced by a newer run of the schedule '${entry.scheduleName}'`;
    for (const { workflowId } of going) if (workflowId) plan.terminations.push({ workflowId, reason });
  }

  private isBeyondMaxRuns(slot: WaitingSlot): boolean {
    if (slot.origin !== 'cron' || runsLeft(this.schedule.entry) > 0) return false;
    this.turnAway(slot, slot.waitsFor ?? this.schedule.reasonToWait(), 'maxRuns was reached while it waited');
    return true;
  }

  private hold(slot: WaitingSlot, reason: SkipReason): void {
    const { schedule } = this;
    this.noteWaiting(slot, reason);
    // A long queue is dear to read, and its newest slot is in no hurry.
    const shortest = Math.max(FIRST_LOOK, (schedule.entry.notes.waiting ?? 0) / 2);
    const waited = schedule.now - slot.since;
    schedule.wakeAt('gateTime', schedule.now + lookAgainAfter(waited, shortest, SECOND));
  }

  private noteWaiting(slot: WaitingSlot, reason: SkipReason): void {
    if (slot.waitsFor !== reason) this.schedule.plan.waiting.add({ ...slot, waitsFor: reason });
  }

  private turnAway(slot: WaitingSlot, reason: SkipReason, detail: string): void {
    this.schedule.leaveGate(slot);
    this.schedule.skip(slot, reason, detail);
  }
}
