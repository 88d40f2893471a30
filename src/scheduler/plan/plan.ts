/** All that one transaction will write. The functions that fill it do no I/O and read no clock. */

import type { BackfillJob, Claim, Entry, Run, Skip, Span, WaitingSlot } from '../model.js';
import type { Calendars } from './excluded-days.js';
import type { Timetable } from './timetable.js';

export interface Rules {
  jitterMaxMs: number;
  /** When the oldest due slot is later than this, the catch-up rules apply. */
  outageThreshold: number;
  /** Starts a second for each schedule during catch-up and backfill. */
  catchUpRate: number;
}

export class Plan {
  readonly created = new Set<Entry>();
  /** Their cursor, times or notes may have changed. */
  readonly moved = new Set<Entry>();
  /** The schedule itself has changed. */
  readonly redefined = new Set<Entry>();
  readonly deleted = new Set<Entry>();
  readonly pausedThemselves: Entry[] = [];

  readonly claims: Claim[] = [];
  /** As they will be stored, each merged with those before it, by id. */
  readonly skips = new Map<string, Skip>();
  /** Only the slots that this plan skips. */
  readonly newSkips: Skip[] = [];
  readonly waiting = new Set<WaitingSlot>();
  readonly leftTheGate: WaitingSlot[] = [];
  readonly runs: Run[] = [];
  readonly forgottenRuns: Run[] = [];
  /** By id. Every one that is here is written back. */
  readonly backfills = new Map<string, BackfillJob>();
  readonly terminations: { workflowId: string; reason: string }[] = [];

  /** How many more skipped slots may be counted one by one, so that a long outage of many schedules stays cheap. */
  private countingBudget = 100_000;

  constructor(
    readonly now: number,
    readonly rules: Rules,
    readonly calendars: Calendars,
  ) {}

  /** `span` begins and ends with a slot. Undefined when counting is too dear; each step costs one for each cron. */
  countSlots(timetable: Timetable, span: Span): number | undefined {
    if (span.from === span.to) return 1;
    const cost = timetable.crons.length;
    const limit = Math.ceil(Math.max(100, Math.min(this.countingBudget, 10_000)) / cost);
    const count = timetable.count(span, limit);
    this.countingBudget -= (count ?? limit) * cost;
    return count;
  }
}
