/**
 * What a decision about one schedule returns. The `plan…` functions of this folder are pure: they do no I/O, read no
 * clock, and change none of their arguments. The planner writes their results in one transaction.
 */

import type { SlotOrigin } from '../../wire/slots.js';
import type { HistoryChange, HistoryRow } from '../history/row.js';
import type { BackfillJob, Claim, SkippedSlots, StoredSchedule } from '../model.js';
import type { Calendars } from './excluded-days.js';

export interface Rules {
  jitterMaxMs: number;
  /** When the oldest due slot is later than this, the catch-up rules apply. */
  outageThreshold: number;
  /** Starts a second for each schedule during catch-up and backfill. */
  catchUpRate: number;
  /** What `policy.alertChannels` may name. Undefined where the host sends the alerts, and any name passes. */
  alertChannels?: readonly { name: string }[];
}

export interface PlanContext {
  now: number;
  rules: Rules;
  calendars: Calendars;
  /** All firing is paused, so nothing may start. */
  firingPaused: boolean;
  /** How many schedules are planned together. They share a budget for counting skipped slots. */
  batchSize: number;
}

/** The run or the schedule that kept a slot from starting. */
export type Blocker = { workflowId: string } | { scheduleName: string };

export interface NewSkip extends SkippedSlots {
  origin: SlotOrigin;
  detail: string;
  /** For a cron slot that a policy held back: how many in a row that makes. */
  blockedInARow?: number;
  blockedBy?: Blocker;
}

/** The columns of a running or finished row that policies own. The engine's outcomes own the others. */
export type RunMarks = Pick<HistoryRow, 'orgId' | 'executionId' | 'uncounted' | 'overTimeout' | 'concurrencyGroup'>;

export interface Plan {
  /** Undefined for a schedule that is created. */
  before: StoredSchedule | undefined;
  after: StoredSchedule;
  /** The schedule itself has changed, and not only its state. */
  redefined: boolean;
  deleted: boolean;
  pausedItself: boolean;
  /** The slot for which the schedule is now listed as blocked. */
  blockedAt: HistoryRow | undefined;

  claims: Claim[];
  history: HistoryChange[];
  /** The ids of waiting rows that were dropped, or merged into a skip. */
  removedRows: string[];
  marks: RunMarks[];
  /** Only the slots that this plan skips, where `history` has them merged with earlier ones. */
  newSkips: NewSkip[];
  backfills: BackfillJob[];
  /** Carried out after the commit. */
  terminations: { workflowId: string; reason: string }[];
}
