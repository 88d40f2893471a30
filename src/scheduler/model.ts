/** The things that the scheduler stores. */

import type { Schedule } from '../wire/schedule.js';
import type { Backfill, ExecutionRecord } from '../wire/schedule-history.js';
import type { SkipReason, SlotOrigin } from '../wire/slots.js';
import type { StartWorkflowRequest, WorkflowStatus } from '../wire/start-request.js';

export type WorkflowSchedule = Schedule & { orgId: string };
export type WorkflowScheduleExecution = ExecutionRecord & { orgId: string; origin?: SlotOrigin };

export interface ScheduleKey {
  orgId: string;
  scheduleName: string;
}

/** A schedule with the scheduler's place in it. It changes only under the row's lock. */
export interface Entry extends ScheduleKey {
  schedule: WorkflowSchedule;
  /** Differs each time a name is created again, so that record ids do too. */
  incarnation: string;
  /** The next slot; undefined when there is none. */
  cursor: number | undefined;
  lastSlot: number | undefined;
  /** When the claim loop next acts. Undefined while paused, ended, or behind. */
  dueTime: number | undefined;
  /** When the backlog loop next acts, on a cursor that is behind or on a backfill. */
  backlogTime: number | undefined;
  /** When the gate next acts. */
  gateTime: number | undefined;
  notes: Notes;
  wasSetAside?: boolean;
}

/** What only some schedules need to remember. */
export interface Notes {
  /** Cron starts since `maxRuns` was set. */
  starts?: number;
  failuresInARow?: number;
  /** Runs that began before this do not count. */
  failuresSince?: number;
  /** How many slots are at the gate. */
  waiting?: number;
  /** Counts up, so that a node can tell that what it read of the runs is out of date. */
  gateVisits?: number;
  hasDependents?: boolean;
  /** Spans inside the present bounds that lay outside the bounds of their time, and so hold no slots. */
  gaps?: Span[];
  /** A slot from before the pause that was still waiting for its jitter. It runs if the pause ends first. */
  heldSlot?: number;
  /** When its crons or bounds last changed. */
  retimedAt?: number;
  /** The latest skip of each origin, which the next may extend. */
  lastSkips?: Partial<Record<SlotOrigin, SkippedSlots & { backfillId?: string }>>;
}

/** Both ends are included. */
export interface Span {
  from: number;
  to: number;
}

/** One occasion to start a workflow. */
export interface Slot {
  executionId: string;
  time: number;
  origin: SlotOrigin;
  backfillId?: string;
}

/** A POLLED record, with all that its start needs. */
export interface Claim extends ScheduleKey {
  executionId: string;
  origin: SlotOrigin;
  scheduledTime: number;
  executionTime: number;
  /** The slot plus its jitter. */
  dueTime: number;
  cron: string;
  zoneId: string;
  request: StartWorkflowRequest;
  sentAt?: number;
  retrySince?: number;
}

export interface Lease {
  holder: string;
  until: number;
}

export interface SkippedSlots {
  executionId: string;
  reason: SkipReason;
  firstSlot: number;
  lastSlot: number;
  /** Undefined when they were too many to count. */
  count: number | undefined;
}

export interface Skip extends ScheduleKey, SkippedSlots {
  origin: SlotOrigin;
  detail: string;
  recordedTime: number;
}

export interface WaitingSlot extends ScheduleKey, Slot {
  since: number;
  /** Undefined until the gate has first judged it. */
  waitsFor: SkipReason | undefined;
}

export type RunStatus = WorkflowStatus | 'POLLED' | 'NOT_STARTED' | 'DELETED';

/** What policies remember of a start, apart from history, which is pruned. */
export interface Run extends ScheduleKey {
  executionId: string;
  slot: number;
  origin: SlotOrigin;
  startTime: number;
  workflowId: string | undefined;
  status: RunStatus;
  /** False once it is kept only for dependents to look up. */
  watched: boolean;
}

/** The fields that decide when a schedule's slots are. */
export type Timing = Pick<
  Schedule,
  'cronExpression' | 'zoneId' | 'cronSchedules' | 'scheduleStartTime' | 'scheduleEndTime' | 'policy'
>;

export interface BackfillJob extends ScheduleKey, Omit<Backfill, 'remaining'> {
  id: string;
  /** As it was when the backfill was asked for, so that an edit cannot change its slots. */
  timing: Timing;
  /** The next slot; undefined once all have been handed to the gate. */
  cursor: number | undefined;
  /** How many of its slots are at the gate. */
  waiting: number;
}

/** For maps. Names hold no control characters, so this is unambiguous. */
export function keyOf({ orgId, scheduleName }: ScheduleKey): string {
  return `${orgId}\n${scheduleName}`;
}

export function groupByKey<Item extends ScheduleKey>(items: readonly Item[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}
