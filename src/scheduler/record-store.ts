/** Storage of records in batches: leases, settling, searching and pruning. */

import type { Page } from '../wire/replies.js';
import type { StartWorkflowRequest } from '../wire/start-request.js';
import type { Claim, Lease, ScheduleKey, Skip, WorkflowScheduleExecution } from './model.js';

export type Settlement = { claim: Claim; holder: string } & (
  | { state: 'EXECUTED'; workflowId: string }
  | { state: 'FAILED'; reason: string }
  | { state: 'POLLED'; reason: string; retryAt: number; retrySince: number | undefined; inDoubt: boolean }
);

export interface Leases {
  /** Extends the lease on those that `lease.holder` still holds, and answers with their ids. */
  renew(claims: readonly Claim[], lease: Lease, sentAt?: number): Promise<Set<string>>;
  /** Only a lease's holder may fail or defer a record. A start that happened is recorded whoever reports it. */
  settle(settlements: readonly Settlement[]): Promise<void>;
  /** The earliest time at which a POLLED record may be taken up. */
  nextExpiry(): Promise<number | undefined>;
  /** Leases the records whose time has run out, oldest slot first. */
  takeUp(now: number, lease: Lease, limit: number): Promise<TakenUp>;
  /** Ends the waits between retries; with `all`, every lease too. */
  expire(which: 'retries' | 'all'): Promise<void>;
  latestWorkflowIds(limit: number): Promise<string[]>;
}

export interface TakenUp {
  claims: Claim[];
  /** Records that no longer say what to start. */
  orphans: WorkflowScheduleExecution[];
}

export type RecordField =
  'executionId' | 'scheduleName' | 'workflowName' | 'workflowId' | 'state' | 'scheduledTime' | 'executionTime';

export type RecordCondition =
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

export interface History {
  /** The records come without their start requests. */
  search(orgId: string, search: RecordSearch, signal?: AbortSignal): Promise<Page<WorkflowScheduleExecution>>;
  /** The size in bytes of each record's start request, by id. */
  requestSizes(orgId: string, executionIds: readonly string[]): Promise<Map<string, number>>;
  requests(orgId: string, executionIds: readonly string[]): Promise<Map<string, StartWorkflowRequest | undefined>>;
  /** For each schedule, the `limit` records and the `limit` skips with the latest slots. */
  latest(
    orgId: string,
    names: readonly string[],
    limit: number,
  ): Promise<{ records: WorkflowScheduleExecution[]; skips: Skip[] }>;
  skip(key: ScheduleKey, executionId: string): Promise<Skip | undefined>;
  /** Cuts the settled records of those with more than `threshold` to `keep`. Says whether there is more to cut. */
  pruneByCount(names: readonly string[], threshold: number, keep: number): Promise<boolean>;
  /** One bounded step. Says whether there is more. */
  pruneByAge(before: number): Promise<boolean>;
  /** Keeps the latest `keep` runs of a schedule that others depend on. */
  pruneRuns(key: ScheduleKey, keep: number): Promise<void>;
  /** The names, in order and in any org, that the next `limit` records have. */
  namesAfter(name: string, limit: number): Promise<string[]>;
}
