/** What the scheduler stores. */

import { groupBy } from '../common/group-by.js';
import type { Schedule } from '../wire/schedule.js';
import type { Backfill, ExecutionRecord } from '../wire/schedule-history.js';
import type { OverlapRule } from '../wire/schedule-policy.js';
import type { SkipReason, SlotOrigin } from '../wire/slots.js';
import type { StartWorkflowRequest } from '../wire/start-request.js';
import type { HistoryKey } from './history/row.js';

export type WorkflowSchedule = Schedule & { orgId: string };
export type WorkflowScheduleExecution = ExecutionRecord & { orgId: string; origin?: SlotOrigin };

export interface ScheduleKey {
  orgId: string;
  scheduleName: string;
}

/** A schedule with the scheduler's state for it. It changes only under the row's lock. */
export interface StoredSchedule extends HistoryKey {
  schedule: WorkflowSchedule;
  /** The size of its JSON. */
  bytes: number;
  /** The next slot; undefined when there is none. */
  cursor: number | undefined;
  phase: Phase;
  lastSlot: number | undefined;
  /** When the backlog loop next acts, on a cursor that is behind or on a backfill. */
  backlogTime: number | undefined;
  /** When the admission loop next acts, on slots that wait or on runs that a policy follows. */
  admissionTime: number | undefined;
  counters: Counters;
  past: Past;
  wasSetAside?: boolean;
}

/** Which loop moves the cursor next, and when. */
export type Phase =
  /** The claim loop, at the next slot plus its jitter. */
  | { kind: 'on-time'; dueTime: number }
  /** The backlog loop, at the catch-up rate. */
  | { kind: 'behind' }
  /** The claim loop, if the pause has an end. `heldSlot` was waiting for its jitter, and runs if the pause ends first. */
  | { kind: 'paused'; resumeTime: number | undefined; heldSlot?: number }
  | { kind: 'ended' };

/** What the policies count. An absent counter is zero. */
export interface Counters {
  /** Cron starts since `maxRuns` was set. */
  starts?: number;
  /** Slots that wait for admission. */
  waiting?: number;
  failuresInARow?: number;
  /** Runs that began before this time do not count as failures. */
  failuresSince?: number;
  /** Cron slots in a row that were skipped for overlap, a dependency or a concurrency limit. */
  blockedInARow?: number;
}

/** What the present timetable cannot tell about earlier slots. */
export interface Past {
  /** Spans inside the present bounds that lay outside the bounds of their time, and so hold no slots. */
  gaps?: Span[];
  /** When its crons or bounds last changed. */
  retimedAt?: number;
  /** The latest skip of each origin, which the next may extend. */
  lastSkips?: Partial<Record<SlotOrigin, SkippedSlots & { backfillId?: string }>>;
  /** It is listed as blocked among the schedules that need attention. */
  blocked?: boolean;
  /** The offset of each cron's zone at this cursor, under the zone data that computed it. */
  offsets?: { cursor: number; minutes: number[] };
  /** Slots behind the cursor that wait for the later time to which a calendar moves them. */
  postponed?: number[];
  /** Slots ahead of the cursor that a calendar has moved to an earlier time, and that are accounted for. */
  advanced?: number[];
  /** The moved slots that start by this time are accounted for. */
  movedUntil?: number;
  /** The latest spans whose slots were passed over, and of which none has run since. */
  missed?: Span[];
  /** Spans ahead of the cursor that are accounted for, because the clock was once ahead. */
  passedAhead?: Span[];
  /** The future time that the history already says the schedule has reached. */
  notedAhead?: number;
  /** Since when it has had a run going whose start time is in the future. Its timeout counts from then. */
  runsAheadSince?: number;
}

/** Both ends are included. */
export interface Span {
  from: number;
  to: number;
}

/** One occasion to start a workflow. */
export interface Slot {
  executionId: string;
  slot: number;
  origin: SlotOrigin;
  backfillId?: string;
  /** Replaces the schedule's overlap rule. */
  overlap?: OverlapRule;
}

/** A POLLED record, with all that its start needs. */
export interface Claim extends ClaimSummary {
  cron: string;
  request: StartWorkflowRequest;
  /** About the size of the request. */
  bytes: number;
  sentAt?: number;
}

/** What settling needs of a claim. It leaves out the request, so that unsettled starts take little memory. */
export interface ClaimSummary extends HistoryKey {
  executionId: string;
  origin: SlotOrigin;
  scheduledTime: number;
  executionTime: number;
  /** The slot plus its jitter. */
  dueTime: number;
  zoneId: string;
  workflowName: string | undefined;
  retrySince?: number;
}

export interface Lease {
  holder: string;
  until: number;
}

/** Claims that were committed together under one lease. */
export interface Claimed {
  claims: readonly Claim[];
  lease: Lease;
}

export interface SkippedSlots {
  executionId: string;
  reason: SkipReason;
  firstSlot: number;
  lastSlot: number;
  /** Undefined when they were too many to count. */
  count?: number;
}

/** The fields that decide when a schedule's slots are. */
export type Timing = Pick<
  Schedule,
  'cronExpression' | 'zoneId' | 'cronSchedules' | 'scheduleStartTime' | 'scheduleEndTime' | 'policy'
>;

export interface BackfillJob
  extends ScheduleKey,
    Omit<Backfill, 'remaining' | 'outcomes' | 'overlapEffect' | 'overlapNote'> {
  id: string;
  /** As it was when the backfill was asked for, so that an edit cannot change its slots. */
  timing: Timing;
  /** The next slot; undefined once all have been offered. */
  cursor: number | undefined;
  /** How many of its slots wait for admission. */
  waiting: number;
}

/** For maps. Names hold no control characters, so this is unambiguous. */
export function keyOf({ orgId, scheduleName }: ScheduleKey): string {
  return `${orgId}\n${scheduleName}`;
}

export function groupByKey<Item extends ScheduleKey>(items: readonly Item[]): Map<string, Item[]> {
  return groupBy(items, keyOf);
}
