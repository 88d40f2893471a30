/** The one way in which schedules change: lock rows, fill a plan, write it, and then tell those who should know. */

import { type Clock, MINUTE } from '../common/clock.js';
import type { Events } from '../common/events.js';
import type { Log } from '../common/log.js';
import type { DueQueue, Rows, ScheduleReader, ScheduleTransaction } from './due-queue.js';
import type { Dispatcher } from './firing/dispatcher.js';
import type { Lease, ScheduleKey, Timing } from './model.js';
import { Calendars } from './plan/excluded-days.js';
import { Plan, type Rules } from './plan/plan.js';

/** In case someone mends the row by hand. */
const REREAD_UNREADABLE_AFTER = MINUTE;

export interface PlannerParts {
  queue: DueQueue;
  dispatcher: Dispatcher;
  rules: Rules;
  clock: Clock;
  log: Log;
  events: Events;
  onCommitted(plan: Plan): void;
  invalidate?(keys: readonly ScheduleKey[]): Promise<void>;
}

export interface Change<Result> {
  lock(tx: ScheduleTransaction): Promise<Rows>;
  decide(plan: Plan, rows: Rows, tx: ScheduleTransaction): Promise<Result>;
  /** False leaves the claims to a node that fires. */
  startsHere?: boolean;
  /** True also takes the schedules whose calendar cannot be read, so that a user can still edit them. */
  isEdit?: boolean;
}

export interface Committed<Result> {
  result: Result;
  plan: Plan;
  /** Starts and settles the plan's claims, and waits for the cache to forget what changed. Never rejects. */
  dispatch(moreToClaim?: boolean): Promise<void>;
}

/** Loads the calendars that the schedules name. */
export async function calendarsFor(
  reader: Pick<ScheduleReader, 'calendars'>,
  schedules: readonly (Pick<Timing, 'policy'> & { orgId: string })[],
): Promise<Calendars> {
  const namesByOrg = new Map<string, Set<string>>();
  for (const { orgId, policy } of schedules) {
    for (const name of policy?.excludeCalendars ?? [])
      namesByOrg.set(orgId, (namesByOrg.get(orgId) ?? new Set()).add(name));
  }
  const calendars = new Calendars();
  for (const [orgId, names] of namesByOrg) {
    for (const calendar of await reader.calendars(orgId, [...names])) calendars.add(orgId, calendar);
  }
  return calendars;
}

/** Their slots can neither run nor be skipped until the calendar is mended, so they count as unreadable. */
function withoutDamagedCalendars(rows: Rows, calendars: Calendars): Rows {
  const unreadable = [...rows.unreadable];
  const entries = rows.entries.filter(({ orgId, scheduleName, schedule, wasSetAside = false }) => {
    const name = calendars.damagedFor(orgId, schedule);
    if (name === undefined) return true;
    unreadable.push({ orgId, scheduleName, problem: `its calendar '${name}' is damaged`, known: wasSetAside });
    return false;
  });
  return { entries, unreadable };
}

export class Planner {
  constructor(private readonly parts: PlannerParts) {}

  /** A plan that is only looked at. */
  draft(calendars: Calendars): Plan {
    return new Plan(this.parts.clock.now(), this.parts.rules, calendars);
  }

  async commit<Result>({ lock, decide, startsHere = true, isEdit }: Change<Result>): Promise<Committed<Result>> {
    const { queue, dispatcher, onCommitted, invalidate } = this.parts;
    const { result, plan, lease, rows } = await queue.transaction(async (tx) => {
      const locked = await lock(tx);
      const schedules = locked.entries.map(({ schedule }) => schedule);
      const plan = this.draft(await calendarsFor(tx, schedules));
      const rows = isEdit ? locked : withoutDamagedCalendars(locked, plan.calendars);
      await tx.setAside(rows.unreadable, plan.now + REREAD_UNREADABLE_AFTER);
      const result = await decide(plan, rows, tx);
      const lease: Lease | undefined = startsHere ? dispatcher.newLease() : undefined;
      await tx.apply(plan, lease);
      return { result, plan, lease, rows };
    });
    this.announce(plan, rows);
    onCommitted(plan);
    const forgotten = invalidate?.([...plan.created, ...plan.redefined, ...plan.deleted, ...rows.unreadable]);
    const dispatch = async (moreToClaim?: boolean): Promise<void> => {
      await Promise.all([lease && dispatcher.dispatch(plan.claims, lease, moreToClaim), forgotten]);
    };
    return { result, plan, dispatch };
  }

  private announce(plan: Plan, { unreadable }: Rows): void {
    const { events, log } = this.parts;
    for (const { scheduleName, problem, known } of unreadable) {
      if (!known) log.error({ schedule: scheduleName, problem }, 'A schedule cannot be read and is set aside');
    }
    for (const { orgId, scheduleName, reason, firstSlot, lastSlot, count } of plan.newSkips) {
      events.emit('slotsSkipped', { orgId, scheduleName, reason, firstSlot, lastSlot, count });
    }
    const missed = plan.newSkips.filter(({ reason }) => reason === 'missed');
    if (missed[0]) log.warn({ schedule: missed[0].scheduleName, records: missed.length }, 'Slots were missed');
    for (const { orgId, scheduleName, schedule } of plan.pausedThemselves) {
      const reason = schedule.pausedReason ?? '';
      log.warn({ schedule: scheduleName, reason }, 'A schedule paused itself');
      events.emit('schedulePausedItself', { orgId, scheduleName, reason });
    }
  }
}
