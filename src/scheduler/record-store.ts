/** Storage of records in batches: leases, settling, searching and pruning. */

import type { Page } from '../wire/replies.js';
import type { Outcome } from '../wire/runs.js';
import type { StartWorkflowRequest } from '../wire/start-request.js';
import type { Claim, ClaimSummary, Lease, WorkflowScheduleExecution } from './model.js';

export type Settlement = { claim: ClaimSummary; holder: string } & (
  | { state: 'EXECUTED'; workflowId: string; lateness: number }
  | { state: 'FAILED'; reason: string }
  | { state: 'POLLED'; reason: string; retryAt: number; retrySince: number | undefined; isUnconfirmed: boolean }
);

export interface ClaimLimits {
  rows: number;
  /** Small rows are bounded by their number. This bounds the large ones, of which at least one is taken unless it is 0. */
  bytes: number;
}

export interface Leases {
  /** Extends the lease on those that `lease.holder` still holds, and returns their ids. */
  renew(claims: readonly Claim[], lease: Lease, sentAt?: number): Promise<Set<string>>;
  /**
   * Writes the records and their history rows together. Only a lease's holder may fail or defer a record. A start that
   * happened is recorded whoever reports it.
   */
  settle(settlements: readonly Settlement[]): Promise<void>;
  /** The earliest time at which a POLLED record may be taken up. */
  nextExpiry(): Promise<number | undefined>;
  /** Leases the records whose time has run out, oldest slot first. None while all firing is paused. */
  takeUp(now: number, lease: Lease, limits: ClaimLimits): Promise<TakenUp>;
  /** Ends the waits between retries; with `all`, every lease too. */
  expire(which: 'retries' | 'all'): Promise<void>;
  /** Whether any node holds a record that it has claimed and not yet tried to start. */
  hasStartsUnderWay(now: number): Promise<boolean>;
  /** The leases and retry times that end after `laterThan` end at `until` instead. */
  shorten(laterThan: number, until: number): Promise<void>;
  latestWorkflowIds(limit: number): Promise<string[]>;
}

export interface TakenUp {
  claims: Claim[];
  /** Records that no longer say what to start. */
  orphans: ClaimSummary[];
}

export type RecordField =
  'executionId' | 'scheduleName' | 'workflowName' | 'workflowId' | 'state' | 'scheduledTime' | 'executionTime';

export type RecordCondition =
  /** The record has one of the `states`, or its run has one of the `outcomes`. */
  | { field: 'status'; operator: 'IN' | 'NOT IN'; states: string[]; outcomes: Outcome[] }
  | { field: RecordField; operator: 'IN'; values: string[] | number[] }
  | { field: RecordField; operator: '=' | '!=' | '<' | '>' | '<=' | '>='; value: string | number };

export interface RecordSearch {
  conditions: RecordCondition[];
  /** The name of a schedule or a workflow, or an id. */
  freeText: string | undefined;
  order: { field: RecordField; descending: boolean }[];
  start: number;
  size: number;
}

export interface Records {
  /** The records come without their start requests. */
  search(orgId: string, search: RecordSearch, signal?: AbortSignal): Promise<Page<WorkflowScheduleExecution>>;
  /** The size in bytes of each record's start request, by id. */
  requestSizes(orgId: string, executionIds: readonly string[]): Promise<Map<string, number>>;
  requests(orgId: string, executionIds: readonly string[]): Promise<Map<string, StartWorkflowRequest | undefined>>;
  /** How many records each name has, counting no further than `most`. */
  counts(names: readonly string[], most: number): Promise<Map<string, number>>;
  /** Cuts the settled records of those with more than `threshold` to `keep`. Returns whether there is more to cut. */
  pruneByCount(names: readonly string[], threshold: number, keep: number): Promise<boolean>;
  /** One bounded step over records, ended backfills and idempotency keys. Returns whether there is more. */
  pruneByAge(recordsBefore: number, keysBefore: number): Promise<boolean>;
  /** The names, in order and in any org, that the next `limit` records have. */
  namesAfter(name: string, limit: number): Promise<string[]>;
}
