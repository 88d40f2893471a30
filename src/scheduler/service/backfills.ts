/** Asking for, following and cancelling backfills. The backlog lane carries them out. */

import { randomUUID } from 'node:crypto';
import { MINUTE } from '../../common/clock.js';
import { Conflict, InvalidInput, NotFound } from '../../common/errors.js';
import { giveWay, shouldGiveWay } from '../../common/give-way.js';
import type { Backfill, BackfillRequest } from '../../wire/schedule-history.js';
import type { BackfillJob, Entry, Span } from '../model.js';
import { completeIfDone } from '../plan/backfill.js';
import { type Calendars, openSlots } from '../plan/excluded-days.js';
import { SchedulePlan } from '../plan/schedule-plan.js';
import { Timetable } from '../plan/timetable.js';
import { calendarsFor } from '../planner.js';
import { type Context, entryIn, keyFor, readEntry } from './context.js';

export const MAX_BACKFILL_SLOTS = 100_000;
const MOST_AT_ONCE = 10;
/** A caller's clock may be this far ahead when it asks for everything up to now. */
const CLOCK_TOLERANCE = MINUTE;

export class Backfills {
  constructor(private readonly context: Context) {}

  async start(name: string, { dryRun, ...span }: BackfillRequest): Promise<Backfill> {
    const { planner, queue, clock } = this.context;
    const entry = await readEntry(this.context, name);
    const job = await jobFor(entry, await calendarsFor(queue, [entry.schedule]), span, clock.now());
    if (dryRun) return { ...show(job), id: undefined, state: 'DRY_RUN' };

    completeIfDone(job);
    await planner.commit({
      lock: (tx) => tx.lock([entry], 'wait'),
      decide: async (plan, rows, tx) => {
        new SchedulePlan(plan, entryIn(rows, name)).wakeAt('backlogTime', plan.now);
        if ((await tx.runningBackfills([entry])).length >= MOST_AT_ONCE) {
          throw new Conflict(`Schedule '${name}' already has ${MOST_AT_ONCE} backfills running`);
        }
        plan.backfills.set(job.id, job);
      },
    });
    await queue.announceChange();
    return show(job);
  }

  async list(name: string): Promise<Backfill[]> {
    return (await this.context.catalog.backfills(await readEntry(this.context, name))).map(show);
  }

  async get(name: string, id: string): Promise<Backfill> {
    const [job] = await this.context.catalog.backfills(keyFor(this.context, name), id);
    if (!job) throw new NotFound(`Schedule '${name}' has no backfill '${id}'`);
    return show(job);
  }

  /** Runs that have started go on. Harmless once the backfill has ended. */
  async cancel(name: string, id: string): Promise<Backfill> {
    const key = keyFor(this.context, name);
    await this.context.planner.commit({
      lock: (tx) => tx.lock([key], 'wait'),
      decide: async (plan, rows, tx) => {
        const schedule = new SchedulePlan(plan, entryIn(rows, name));
        const job = (await tx.runningBackfills([key])).find((running) => running.id === id);
        if (!job) return;
        plan.backfills.set(id, Object.assign(job, { state: 'CANCELLED', cursor: undefined }));
        for (const slot of await tx.waitingSlots([key])) if (slot.backfillId === id) schedule.leaveGate(slot);
      },
    });
    return this.get(name, id);
  }
}

async function jobFor(
  { orgId, scheduleName, schedule }: Entry,
  calendars: Calendars,
  asked: Span,
  now: number,
): Promise<BackfillJob> {
  const timetable = new Timetable(schedule);
  const firstToCome = timetable.next(Math.max(now + CLOCK_TOLERANCE, asked.from - 1));
  if (firstToCome !== undefined && firstToCome <= asked.to) {
    throw InvalidInput.at('to', `takes in a slot that has not come yet (${new Date(firstToCome).toISOString()})`);
  }
  const [from, to] = [asked.from, Math.min(asked.to, Math.max(now, asked.from - 1))];
  let slots = 0;
  for (const slot of openSlots(timetable, calendars.of(orgId, schedule), from - 1)) {
    if (slot > to) break;
    if (shouldGiveWay()) await giveWay();
    if (++slots > MAX_BACKFILL_SLOTS) {
      throw InvalidInput.at('to', `the range has more than ${MAX_BACKFILL_SLOTS} slots, the limit of one backfill`);
    }
  }
  const { cronExpression, zoneId, cronSchedules, scheduleStartTime, scheduleEndTime, policy } = schedule;
  const timing = { cronExpression, zoneId, cronSchedules, scheduleStartTime, scheduleEndTime, policy };
  const first = timetable.next(from - 1);
  const cursor = first !== undefined && first <= to ? first : undefined;
  const counts = { slots, started: 0, skipped: 0, waiting: 0 };
  return {
    orgId,
    scheduleName,
    id: randomUUID(),
    from,
    to,
    state: 'RUNNING',
    createTime: now,
    timing,
    cursor,
    ...counts,
  };
}

function show({ id, scheduleName, from, to, state, slots, started, skipped, createTime }: BackfillJob): Backfill {
  const remaining = state === 'COMPLETED' ? 0 : Math.max(0, slots - started - skipped);
  return { id, scheduleName, from, to, state, slots, started, skipped, remaining, createTime };
}
