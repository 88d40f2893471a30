/** Finds and repairs the schedules whose stored times have become wrong: the clock went back, or the zone data changed. */

import { type Clock, MINUTE, SECOND } from '../../common/clock.js';
import type { Events } from '../../common/events.js';
import type { HealthCheck, HealthReport } from '../../common/health.js';
import type { Log } from '../../common/log.js';
import { ZONE_DATA_VERSION } from '../../cron/index.js';
import type { DueQueue } from '../due-queue.js';
import type { HistoryUpkeep } from '../history/store.js';
import { keyOf, type ScheduleKey, type StoredSchedule } from '../model.js';
import {
  CLOCK_TOLERANCE,
  needsClockCorrection,
  planClockCorrection,
  silentUntil,
  spanInWords,
} from '../plan/clock-correction.js';
import { planRest } from '../plan/edits.js';
import type { Plan } from '../plan/plan.js';
import { Timetable } from '../plan/timetable.js';
import { realignedCursor } from '../plan/zone-change.js';
import type { Planner } from '../planner.js';
import type { Leases } from '../record-store.js';
import { newLease } from './lease.js';

const PAGE_SIZE = 200;
const CHECK_EVERY = 10 * SECOND;
const NAMES_LOGGED = 10;
/** A lease, a retry or a check of an outcome that is further off than this was set while the clock was ahead. */
const LONGEST_WAIT = 20 * MINUTE;

export interface CursorRepairParts {
  queue: DueQueue;
  leases: Leases;
  upkeep: HistoryUpkeep;
  planner: Planner;
  clock: Clock;
  log: Log;
  events: Events;
}

/** `ahead` reads only the schedules whose last slot is in the future. */
interface Sweep {
  scope: 'all' | 'ahead';
  after?: ScheduleKey;
  silent: Map<string, Silent>;
}

interface Silent extends ScheduleKey {
  until: number;
}

export class CursorRepair implements HealthCheck {
  readonly name = 'schedule-times';
  private wanted: Sweep['scope'] | undefined = 'ahead';
  private sweep: Sweep | undefined;
  private silent = new Map<string, Silent>();
  private lastSeen = 0;
  private hasCheckedZoneData = false;

  constructor(
    private readonly parts: CursorRepairParts,
    wake: () => void,
  ) {
    const sweepAll = (): void => {
      this.wanted = 'all';
      wake();
    };
    parts.events.on('clockStepped', ({ step }) => (step < 0 ? sweepAll() : undefined));
    parts.events.on('zoneDataAgreed', sweepAll);
  }

  /** The node stays healthy, because taking it out of service would not help. */
  health(): HealthReport {
    const now = this.parts.clock.now();
    const silent = [...this.silent.values()].filter(({ until }) => until > now);
    if (silent.length === 0) return { healthy: true };
    const until = silent.reduce((latest, each) => Math.max(latest, each.until), 0);
    const warning =
      `The clock is earlier than it has been. No slot runs twice, so ${silent.length === 1 ? '1 schedule is silent for' : `${silent.length} schedules are silent for up to`} ` +
      `${spanInWords(until - now)}, until ${new Date(until).toISOString()}. The log names them. If the clock is wrong, correct it. ` +
      'If it is right, you can delete such a schedule and create it again.';
    return { healthy: true, warning, details: { silentSchedules: silent.length, silentUntil: until } };
  }

  async tick(): Promise<number> {
    const { queue, clock } = this.parts;
    if (clock.now() < this.lastSeen - SECOND) this.wanted = 'all';
    this.lastSeen = clock.now();
    if (!this.hasCheckedZoneData && (await queue.zoneDataVersion()) !== ZONE_DATA_VERSION) this.wanted = 'all';
    this.hasCheckedZoneData = true;
    if (this.wanted) [this.sweep, this.wanted] = [{ scope: this.wanted, silent: new Map() }, undefined];
    if (this.sweep && !this.sweep.after) await this.shortenWaits();
    if (this.sweep) return this.sweepOn(this.sweep);

    // A schedule may have been deleted or saved since. Those looked at go to the back, so that all get a turn.
    const keys = [...this.silent.values()].slice(0, PAGE_SIZE);
    const entries = keys.length > 0 ? (await queue.summaries(keys)).entries : [];
    for (const key of keys) this.silent.delete(keyOf(key));
    this.noteSilent(this.silent, entries);
    return CHECK_EVERY;
  }

  /** A start that is never retried, or a run that is never seen to end, would hold up its schedule and its group. */
  private async shortenWaits(): Promise<void> {
    const { leases, upkeep, clock } = this.parts;
    const now = clock.now();
    await leases.shorten(now + LONGEST_WAIT, newLease(clock).until);
    await upkeep.advanceChecks(now + LONGEST_WAIT, now);
  }

  private async sweepOn(sweep: Sweep): Promise<number> {
    const { queue, clock } = this.parts;
    const now = clock.now();
    const keys = await queue.keysAfter(
      sweep.after,
      PAGE_SIZE,
      sweep.scope === 'ahead' ? { lastSlotAfter: now + CLOCK_TOLERANCE } : {},
    );
    const entries = keys.length > 0 ? (await queue.summaries(keys)).entries : [];
    const isWrong = (entry: StoredSchedule): boolean =>
      needsClockCorrection(entry, now) || realignedCursor(new Timetable(entry.schedule), entry, now) !== entry.cursor;
    const wrong = new Set(entries.filter(isWrong));
    const repaired = wrong.size > 0 ? await this.repair([...wrong]) : [];
    this.noteSilent(sweep.silent, [...entries.filter((entry) => !wrong.has(entry)), ...repaired]);
    sweep.after = keys.at(-1);
    if (keys.length > 0) return 0;
    if (sweep.scope === 'all') await queue.setZoneDataVersion(ZONE_DATA_VERSION);
    [this.silent, this.sweep] = [sweep.silent, undefined];
    return CHECK_EVERY;
  }

  private async repair(keys: readonly ScheduleKey[]): Promise<StoredSchedule[]> {
    const { queue, planner, log, clock } = this.parts;
    const { plans, result: corrected } = await planner.commit({
      purpose: 'edit',
      lock: (tx) => tx.lock(keys, 'wait'),
      async decide({ entries }, context, tx) {
        const [plans, result]: [Plan[], Set<string>] = [[], new Set()];
        for (const entry of entries) {
          if (needsClockCorrection(entry, context.now)) {
            result.add(keyOf(entry));
            plans.push(planClockCorrection(entry, context, await tx.cronSkipsAfter(entry, context.now)));
          } else plans.push(planRest(entry, context));
        }
        return { plans, result };
      },
    });
    await queue.announceChange();
    const after = plans.map((plan) => plan.after);
    const report = (level: 'info' | 'warn', message: string, which: (entry: StoredSchedule) => boolean): void => {
      const names = after.filter(which).map(({ scheduleName }) => scheduleName);
      if (names.length > 0) log[level]({ count: names.length, schedules: names.slice(0, NAMES_LOGGED) }, message);
    };
    const isSilent = (entry: StoredSchedule): boolean => silentUntil(entry, clock.now()) !== undefined;
    report('info', 'Next run times were recomputed for new time zone data', (entry) => !corrected.has(keyOf(entry)));
    report('warn', 'The clock went back, and these schedules are silent until it reaches their next slot', isSilent);
    report(
      'warn',
      'The clock went back, and these schedules return to the slots that they had missed',
      (entry) => corrected.has(keyOf(entry)) && !isSilent(entry),
    );
    return after;
  }

  private noteSilent(silent: Map<string, Silent>, entries: readonly StoredSchedule[]): void {
    for (const entry of entries) {
      const until = silentUntil(entry, this.parts.clock.now());
      if (until !== undefined)
        silent.set(keyOf(entry), { orgId: entry.orgId, scheduleName: entry.scheduleName, until });
    }
  }
}
