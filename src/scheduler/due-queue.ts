/** Storage of schedules in batches: what is due, row locks, and writing plans. */

import type { Change } from '../common/changes.js';
import type { Calendar } from '../wire/schedule-policy.js';
import type { ChangeRecords } from './change-records.js';
import type { HistoryKey, HistoryRow } from './history/row.js';
import type { KnownSlots } from './history/slot-status.js';
import type { BackfillJob, Lease, ScheduleKey, Span, StoredSchedule } from './model.js';
import type { Plan } from './plan/plan.js';
import type { ClaimLimits } from './record-store.js';
import type { SchedulerDAO } from './scheduler-dao.js';

/** Each has its own loop and its own time on the schedule's row, so that slow work never delays a punctual slot. */
export type Work = 'punctual' | 'backlog' | 'admission';

export interface UnreadableRow extends ScheduleKey {
  incarnation: string | undefined;
  problem: string;
  /** It has been reported before. */
  known: boolean;
}

export interface Rows {
  entries: StoredSchedule[];
  unreadable: UnreadableRow[];
}

export interface GroupKey {
  orgId: string;
  group: string;
}

export interface ScheduleReader {
  readonly dao: SchedulerDAO;
  entries(keys: readonly ScheduleKey[]): Promise<Rows>;
  /** As `entries`, where a large schedule comes without its input. */
  summaries(keys: readonly ScheduleKey[]): Promise<Rows>;
  calendars(orgId: string, names: readonly string[]): Promise<Calendar[]>;
  /** The slots that wait, the runs that are going, and the outcomes that `pauseAfterFailures` has yet to count. */
  openRows(keys: readonly HistoryKey[]): Promise<HistoryRow[]>;
  /** The runs and waiting slots at these times. */
  rowsAt(key: HistoryKey, slots: readonly number[]): Promise<HistoryRow[]>;
  /** The latest few runs of each schedule that a user may have retried or restarted. */
  revivableRuns(keys: readonly HistoryKey[]): Promise<HistoryRow[]>;
  knownSlots(key: HistoryKey, span: Span): Promise<KnownSlots>;
  /** The slot of the latest completed run before `slot`. */
  lastSuccessBefore(key: HistoryKey, slot: number): Promise<number | undefined>;
  /** The rows of skipped cron slots that reach past `time`. */
  cronSkipsAfter(key: HistoryKey, time: number): Promise<HistoryRow[]>;
  runningBackfills(keys: readonly ScheduleKey[]): Promise<BackfillJob[]>;
  /** The names of the schedules whose policy names `target`. */
  referrers(orgId: string, kind: 'calendar' | 'schedule', target: string): Promise<string[]>;
  /** It may change at any moment: see `holdFiringSwitch`. */
  isFiringPaused(): Promise<boolean>;
}

/** What an earlier request with the same `Idempotency-Key` asked for, and the ids of what it made. */
export interface RememberedRequest {
  fingerprint: string;
  ids: string[];
}

export interface ScheduleTransaction extends ScheduleReader {
  readonly changes: ChangeRecords;
  /** Returns whether all firing is paused, and keeps that from changing until the transaction ends. Call it first. */
  holdFiringSwitch(): Promise<boolean>;
  /** The longest overdue first, passing over rows that others have locked. Small schedules go before large ones. */
  lockDue(work: Work, now: number, limits: ClaimLimits): Promise<Rows>;
  lock(keys: readonly ScheduleKey[], whenLocked: 'wait' | 'skip'): Promise<Rows>;
  /** Saves and deletes take turns, so that what they check of other schedules and calendars stays true. */
  lockForEditing(orgId: string): Promise<void>;
  /** Locks the groups, and returns the execution ids of the oldest waiting slots that each has room for. */
  lockGroups(groups: readonly GroupKey[]): Promise<Set<string>>;
  /** Since when a start is being retried, by key. One that a deleted namesake left does not count. */
  retrying(entries: readonly StoredSchedule[]): Promise<Map<string, number>>;
  /** The keys of those with no slot waiting and no run going. None when outcomes are polled, and so may be out of date. */
  idle(entries: readonly StoredSchedule[]): Promise<Set<string>>;
  /** Without a lease, the claims are left for any node to take up. */
  apply(plans: readonly Plan[], now: number, lease: Lease | undefined): Promise<void>;
  /** Stops acting on the rows, except to read them again at `retryAt`. */
  setAside(rows: readonly UnreadableRow[], retryAt: number): Promise<void>;
  /** Deletes a schedule that cannot be read, and records its waiting slots as skipped. */
  deleteUnreadable(key: ScheduleKey, now: number): Promise<void>;
  recallRequest(key: ScheduleKey, idempotencyKey: string): Promise<RememberedRequest | undefined>;
  rememberRequest(key: ScheduleKey, idempotencyKey: string, request: RememberedRequest, now: number): Promise<void>;
  saveCalendar(orgId: string, calendar: Calendar): Promise<void>;
  deleteCalendar(orgId: string, name: string): Promise<void>;
}

export interface Overdue {
  /** The earliest due slot that has not been claimed, or whose record is still POLLED. */
  oldestSlot: number | undefined;
  unreadable: number;
}

export interface KeyFilter {
  lastSlotAfter?: number;
  /** Only the schedules whose slots this calendar can move. */
  movedBy?: { orgId: string; calendar: string };
}

export interface DueQueue extends ScheduleReader {
  /** The next schedules in any org, in order of key, as many as fit in one transaction. Only an empty page is the last. */
  keysAfter(after: ScheduleKey | undefined, limit: number, filter: KeyFilter): Promise<ScheduleKey[]>;
  /** The version of the zone data with which every cursor was last checked. */
  zoneDataVersion(): Promise<string | undefined>;
  setZoneDataVersion(version: string): Promise<void>;
  /** The earliest time at which there is such work. */
  nextTime(work: Work): Promise<number | undefined>;
  /** As `lockDue`, with no lock. */
  peekDue(work: Work, now: number, limits: ClaimLimits): Promise<Rows>;
  transaction<Result>(work: (tx: ScheduleTransaction) => Promise<Result>): Promise<Result>;
  /** Waits for the transactions that hold the switch. `change` goes to the change log if the switch moves. */
  setFiringPaused(paused: boolean, change: Change): Promise<void>;
  /** Brings forward the admission check of the schedules whose slots are next in these groups. */
  wakeGroups(groups: readonly GroupKey[], now: number): Promise<void>;
  /** Brings forward the admission check of these schedules. */
  wakeAdmission(keys: readonly ScheduleKey[], time: number): Promise<void>;
  overdue(now: number): Promise<Overdue>;
  /** Hints to every node that something has become due sooner. */
  announceChange(): Promise<void>;
  onChange(listener: () => void): () => void;
  /** Whether those hints arrive from every node. */
  hearsChanges(): boolean;
}
