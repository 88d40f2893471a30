/** A row of the run history: one run, one waiting slot, or consecutive slots that were skipped for one reason. */

import type { Outcome } from '../../wire/runs.js';
import type { OverlapRule } from '../../wire/schedule-policy.js';
import type { SkipReason, SlotOrigin } from '../../wire/slots.js';

/** A `starting` slot is claimed, and its start is not yet confirmed. Users see it as `waiting`. */
export type RunState = Outcome | 'starting';

/** One schedule's history. A schedule that is deleted and created again has a new incarnation, and so a new history. */
export interface HistoryKey {
  orgId: string;
  scheduleName: string;
  incarnation: string;
}

export interface HistoryRow extends HistoryKey {
  executionId: string;
  /** For skipped slots, the first of them. */
  slot: number;
  origin: SlotOrigin;
  state: RunState;
  /** When the slot was first recorded. It never changes, and orders the rows of one slot. */
  createdTime: number;
  workflowName?: string;
  zoneId?: string;
  backfillId?: string;
  workflowId?: string;
  startTime?: number;
  /** For skipped slots, when the last of them was recorded. */
  endTime?: number;
  /** Why it failed, waits or was skipped, in words. */
  reason?: string;
  failedTask?: string;
  /** Why it was skipped, or what it waits for. A slot that has just begun to wait has none. */
  skipReason?: SkipReason;
  lastSlot?: number;
  /** Undefined when the skipped slots were too many to count. */
  slotCount?: number;
  /** Replaces the schedule's overlap rule for this slot. */
  overlap?: OverlapRule;
  concurrencyGroup?: string;
  /** `pauseAfterFailures` has yet to count its outcome. */
  uncounted?: boolean;
  /** The scheduler is terminating it because of `policy.timeout`. */
  overTimeout?: boolean;
  /** When a retry or restart last made it run again. */
  revivedTime?: number;
  /** When to ask the engine about it next. */
  checkTime?: number;
}

export interface HistoryChange {
  row: HistoryRow;
  /** Undefined for a new row. Equal to the row's state when a skip has grown, or a slot waits for something else. */
  previous: RunState | undefined;
}

export function outcomeOf({ state }: Pick<HistoryRow, 'state'>): Outcome {
  return state === 'starting' ? 'waiting' : state;
}

/** Whether it counts against overlap rules and concurrency limits. */
export function isGoing({ state }: Pick<HistoryRow, 'state'>): boolean {
  return state === 'starting' || state === 'running';
}

export function newestFirst(a: HistoryRow, b: HistoryRow): number {
  const byId = Number(b.executionId > a.executionId) - Number(b.executionId < a.executionId);
  return b.slot - a.slot || b.createdTime - a.createdTime || byId;
}
