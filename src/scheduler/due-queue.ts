/** Storage of schedules in batches: what is due, row locks, and carrying out a plan. */

import type { Calendar } from '../wire/schedule-policy.js';
import type { ChangeRecords } from './change-records.js';
import type { BackfillJob, Entry, Lease, Run, ScheduleKey, WaitingSlot } from './model.js';
import type { Plan } from './plan/plan.js';
import type { SchedulerDAO } from './scheduler-dao.js';

/** Each lane has its own loop and its own time on the schedule's row, so that slow work never delays a punctual slot. */
export type Lane = 'punctual' | 'backlog' | 'gate';

export interface UnreadableRow extends ScheduleKey {
  problem: string;
  /** It has been reported before. */
  known: boolean;
}

export interface Rows {
  entries: Entry[];
  unreadable: UnreadableRow[];
}

export interface ScheduleReader {
  readonly dao: SchedulerDAO;
  entries(keys: readonly ScheduleKey[]): Promise<Rows>;
  calendars(orgId: string, names: readonly string[]): Promise<Calendar[]>;
  waitingSlots(keys: readonly ScheduleKey[]): Promise<WaitingSlot[]>;
  /** A run that was POLLED comes with what its record has become since. */
  watchedRuns(keys: readonly ScheduleKey[]): Promise<ObservedRun[]>;
  runsAt(key: ScheduleKey, slots: readonly number[]): Promise<ObservedRun[]>;
  runningBackfills(keys: readonly ScheduleKey[]): Promise<BackfillJob[]>;
  /** The names of the schedules whose policy names `target`. */
  referrers(orgId: string, kind: 'calendar' | 'schedule', target: string): Promise<string[]>;
  isFiringPaused(): Promise<boolean>;
}

export interface ObservedRun extends Run {
  startFailed: boolean;
}

export interface ScheduleTransaction extends ScheduleReader {
  readonly changes: ChangeRecords;
  /** The longest overdue first, passing over rows that others have locked. */
  lockDue(lane: Lane, now: number, limit: number): Promise<Rows>;
  lock(keys: readonly ScheduleKey[], whenLocked: 'wait' | 'skip'): Promise<Rows>;
  /** Saves and deletes take turns, so that what they check of other schedules and calendars stays true. */
  takeEditingTurn(orgId: string): Promise<void>;
  /** Since when a start is being retried, by key. One that a deleted namesake left does not count. */
  retrying(entries: readonly Entry[]): Promise<Map<string, number>>;
  /** Without a lease, the plan's claims are left for any node to take up. */
  apply(plan: Plan, lease: Lease | undefined): Promise<void>;
  /** Stops acting on the rows, except to read them again at `retryAt`. */
  setAside(rows: readonly UnreadableRow[], retryAt: number): Promise<void>;
  /** After a change in whether its runs are remembered: recalls them from history, or forgets them. */
  resetRuns(entry: Entry): Promise<void>;
  saveCalendar(orgId: string, calendar: Calendar): Promise<void>;
  deleteCalendar(orgId: string, name: string): Promise<void>;
}

export interface Overdue {
  /** The earliest due slot that has not been claimed, or whose record is still POLLED. */
  oldestSlot: number | undefined;
  unreadable: number;
}

export interface DueQueue extends ScheduleReader {
  /** The earliest time at which the lane has work. */
  nextTime(lane: Lane): Promise<number | undefined>;
  /** As `lockDue`, with no lock. */
  peekDue(lane: Lane, now: number, limit: number): Promise<Rows>;
  transaction<Result>(work: (tx: ScheduleTransaction) => Promise<Result>): Promise<Result>;
  setFiringPaused(paused: boolean): Promise<void>;
  overdue(now: number): Promise<Overdue>;
  /** Hints to every node that something has become due sooner. */
  announceChange(): Promise<void>;
  onChange(listener: () => void): () => void;
}
