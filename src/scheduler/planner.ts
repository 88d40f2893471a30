/** The one way in which schedules change: lock their rows, decide, write the plans, and announce what happened. */

import type { Change } from '../common/changes.js';
import { type Clock, MINUTE } from '../common/clock.js';
import type { Events } from '../common/events.js';
import type { Log } from '../common/log.js';
import type { DueQueue, Rows, ScheduleReader, ScheduleTransaction } from './due-queue.js';
import { newLease } from './firing/lease.js';
import type { Signals } from './firing/signals.js';
import type { Claimed, ScheduleKey, Timing } from './model.js';
import { dateInputsOf, usesLastSuccess } from './plan/date-inputs.js';
import { Calendars } from './plan/excluded-days.js';
import type { Plan, PlanContext, Rules } from './plan/plan.js';
import { automaticChanges, recordScheduleChanges } from './schedule-changes.js';

/** In case someone repairs the row by hand. */
const REREAD_UNREADABLE_AFTER = MINUTE;

export interface PlannerParts {
  queue: DueQueue;
  signals: Signals;
  rules: Rules;
  clock: Clock;
  log: Log;
  events: Events;
  invalidate?(keys: readonly ScheduleKey[]): Promise<void>;
}

export interface Decision<Result> {
  plans: readonly Plan[];
  result: Result;
  /** For the change log. */
  changes?: readonly Change[];
}

export interface Commit<Result> {
  /**
   * `firing` locks nothing while all firing is paused. `edit` also takes the schedules whose calendar cannot be read, so
   * that a user can still repair them.
   */
  purpose: 'firing' | 'request' | 'edit';
  /** False leaves the claims to a node that fires. */
  startsHere?: boolean;
  lock(tx: ScheduleTransaction): Promise<Rows>;
  decide(rows: Rows, context: PlanContext, tx: ScheduleTransaction): Promise<Decision<Result>>;
}

export interface Committed<Result> extends Decision<Result> {
  /** For the caller to start. */
  claimed: Claimed;
  /** Resolves when the cache has forgotten the schedules that changed. It never rejects. */
  invalidated: Promise<void> | undefined;
}

export class Planner {
  constructor(private readonly parts: PlannerParts) {}

  /** For plans that are only looked at. */
  previewContext(batchSize: number): PlanContext {
    const { clock, rules } = this.parts;
    return { now: clock.now(), rules, calendars: new Calendars(), firingPaused: true, batchSize };
  }

  async commit<Result>({ purpose, startsHere = true, lock, decide }: Commit<Result>): Promise<Committed<Result>> {
    const { queue, rules, clock, invalidate } = this.parts;
    const { decision, lease, rows } = await queue.transaction(async (tx) => {
      const firingPaused = await tx.holdFiringSwitch();
      const locked = firingPaused && purpose === 'firing' ? { entries: [], unreadable: [] } : await lock(tx);
      const schedules = locked.entries.map(({ schedule }) => schedule);
      const calendars = await calendarsFor(tx, schedules);
      const rows = purpose === 'edit' ? locked : withoutDamagedCalendars(locked, calendars);
      const now = clock.now();
      await tx.setAside(rows.unreadable, now + REREAD_UNREADABLE_AFTER);
      const decision = await decide(rows, { now, rules, calendars, firingPaused, batchSize: schedules.length }, tx);
      // An edit records its own changes, with their author.
      if (purpose !== 'edit') await recordScheduleChanges(tx.changes, now, automaticChanges(decision.plans));
      for (const plan of decision.plans) if (plan.after.schedule.policy?.inputs) await addDateInputs(tx, plan);
      const lease = newLease(clock);
      await tx.apply(decision.plans, now, startsHere ? lease : undefined);
      await tx.changes.record(decision.changes ?? []);
      return { decision, lease, rows };
    });
    const { plans } = decision;
    this.announce(plans, rows);
    const changed = plans.filter(({ before, redefined, deleted }) => !before || redefined || deleted);
    const invalidated = invalidate?.([...changed.map(({ after }) => after), ...rows.unreadable]);
    const claims = startsHere ? plans.flatMap((plan) => plan.claims) : [];
    return { ...decision, claimed: { claims, lease }, invalidated };
  }

  private announce(plans: readonly Plan[], { unreadable }: Rows): void {
    const { events, log, signals } = this.parts;
    for (const { scheduleName, problem, known } of unreadable) {
      if (!known) log.error({ schedule: scheduleName, problem }, 'A schedule cannot be read and is set aside');
    }
    const missed: string[] = [];
    for (const { before, after, newSkips, pausedItself } of plans) {
      const { orgId, scheduleName, schedule } = after;
      if (before?.phase.kind === 'behind' && after.phase.kind === 'on-time') signals.emit('wake', 'claim');
      if (after.backlogTime !== undefined) signals.emit('wake', 'backlog');
      if (after.admissionTime !== undefined) signals.emit('wake', 'admission');
      for (const { reason, firstSlot, lastSlot, count } of newSkips) {
        events.emit('slotsSkipped', { orgId, scheduleName, reason, firstSlot, lastSlot, count });
        if (reason === 'missed') missed.push(scheduleName);
      }
      if (newSkips.length > 0) signals.emit('historyGrew', after);
      if (!pausedItself) continue;
      const reason = schedule.pausedReason ?? '';
      log.warn({ schedule: scheduleName, reason }, 'A schedule paused itself');
      events.emit('schedulePausedItself', { orgId, scheduleName, reason });
    }
    if (missed[0]) log.warn({ schedule: missed[0], records: missed.length }, 'Slots were missed');
  }
}

/** The values are stored with the claim, so that a start that is tried again sends the same ones. */
async function addDateInputs(reader: ScheduleReader, { after, claims }: Plan): Promise<void> {
  for (const claim of claims) {
    const { request, scheduledTime } = claim;
    const lastSuccess = usesLastSuccess(after.schedule)
      ? await reader.lastSuccessBefore(after, scheduledTime)
      : undefined;
    claim.request = {
      ...request,
      input: { ...request.input, ...dateInputsOf(after.schedule, scheduledTime, lastSuccess) },
    };
  }
}

/** Loads the calendars that the schedules name, into `calendars` if it is given. */
export async function calendarsFor(
  reader: Pick<ScheduleReader, 'calendars'>,
  schedules: readonly (Pick<Timing, 'policy'> & { orgId: string })[],
  calendars = new Calendars(),
): Promise<Calendars> {
  const namesByOrg = new Map<string, Set<string>>();
  for (const { orgId, policy } of schedules) {
    for (const name of policy?.excludeCalendars ?? [])
      namesByOrg.set(orgId, (namesByOrg.get(orgId) ?? new Set()).add(name));
  }
  for (const [orgId, names] of namesByOrg) {
    for (const calendar of await reader.calendars(orgId, [...names])) calendars.add(orgId, calendar);
  }
  return calendars;
}

/** Their slots can neither run nor be skipped until the calendar is repaired, so they count as unreadable. */
function withoutDamagedCalendars(rows: Rows, calendars: Calendars): Rows {
  const unreadable = [...rows.unreadable];
  const entries = rows.entries.filter(({ orgId, scheduleName, incarnation, schedule, wasSetAside = false }) => {
    const name = calendars.damagedFor(orgId, schedule);
    if (name === undefined) return true;
    unreadable.push({
      orgId,
      scheduleName,
      incarnation,
      problem: `its calendar '${name}' is damaged`,
      known: wasSetAside,
    });
    return false;
  });
  return { entries, unreadable };
}
