/**
 * What the cleaner needs of an engine. Every method throws `Unavailable` when the engine as a whole does not answer,
 * which ends a pass; any other fault concerns only the workflow that was asked about.
 */

import type { JsonObject } from '../common/json.js';
import type { AuditEntry, FinishedStatus } from '../wire/retention.js';
import type { Copy } from './archive/copies.js';

/** An engine that shares our database removes by itself; any other offers two plain calls, and is led step by step. */
export type History = { index: IndexDAO } & ({ executions: ExecutionDAOFacade } | { remote: RemoteWorkflows });

/** `from <= time < before`. The time is a workflow's end, or its start where the index cannot be trusted with ends. */
export interface TimeWindow {
  from: number;
  before: number;
}

/** A place in the order of the index. It is stored between passes; `id` means whatever the index likes. */
export interface Position {
  time: number;
  id: string;
}

export interface CandidatePage {
  ids: string[];
  /** Absent at the end of the window. Always further on than the position asked for, even if nothing was deleted. */
  next?: Position;
}

export interface Count {
  count: number;
  /** The index cannot count them all. */
  atLeast: boolean;
}

/** It only suggests: it may lag, repeat itself, and list workflows that run again or are gone. */
export interface IndexDAO {
  /** What a pass cannot see through this index, as sentences for its report. */
  readonly outOfReach: readonly string[];
  /** The same for what an archived copy may lack. */
  readonly archiveGaps?: readonly string[];
  /** Up to `limit` workflows that may have finished, oldest first, sub-workflows included. Deleting between pages skips none. */
  searchArchivableWorkflows(window: TimeWindow, limit: number, after?: Position): Promise<CandidatePage>;
  /** How many it lists as finished. Throws when the index is switched off, so that a pass cannot seem to succeed. */
  countFinished(window: TimeWindow): Promise<Count>;
  /** The ids of the `count` latest workflows of this name in these statuses. A wrong answer only keeps more. */
  latestFinished(workflowName: string, statuses: readonly FinishedStatus[], count: number): Promise<string[]>;
  /** Pages of the ids of the workflows with this correlation id, in any status. Throws if it cannot list them all. */
  withCorrelationId(correlationId: string): AsyncIterable<string[]>;
}

/** What an index holds of one workflow. */
export interface IndexEntries {
  workflowId: string;
  taskIds: string[];
}

export interface LeftInIndex {
  workflows: number;
  tasks: number;
  /** The first few of the deleted workflows that they belong to. */
  workflowIds: string[];
}

/** The queue through which a server removes a deleted workflow's index entries, and which may overflow. */
export interface IndexQueue {
  /** Calls `remove` once the queue has room. It returns the entries of what it deleted, if it deleted. */
  paced(taskCount: number, remove: () => Promise<IndexEntries | undefined>): Promise<void>;
  /** Waits for the queue to empty, and returns the entries that have stayed since it was last asked. */
  takeLeftovers(): Promise<LeftInIndex>;
}

/** A server with no transaction and no conditional delete. Families, holds, notes and the audit are not its concern. */
export interface RemoteWorkflows {
  readonly indexQueue?: IndexQueue;
  /** Whether the server has archived this finished workflow, and the cleaner must keep the copy in its index. */
  isIndexOnly?(entries: IndexEntries): Promise<boolean>;
  /** By its id, never by a search, in the API's shape with its tasks. Undefined only when it surely is not there. */
  getWorkflow(workflowId: string): Promise<JsonObject | undefined>;
  getTaskLog(taskId: string): Promise<JsonObject[]>;
  /**
   * Deletes this one workflow with its tasks and index entries; one that is gone already is no fault. It is called
   * just after a read, so it sends one request at once, and never waits or tries again.
   */
  deleteWorkflow(workflowId: string): Promise<void>;
}

export interface Member {
  workflowId: string;
  workflowName: string;
  status: string;
  /** Means nothing unless the status is a finished one: a retried workflow may keep its old end. */
  endTime: number;
  parentId: string | undefined;
  /** Differs after any change to the workflow. */
  revision: number;
  /** Known where deletes are paced by it. */
  taskCount?: number;
  /** Conductor has archived it: the store no longer has it, and the copy in the index is the only one. */
  indexOnly?: boolean;
  startTime?: number;
  correlationId?: string;
  /** The schedule that started it, and the id of that slot's record. Both come from its input. */
  scheduleName?: string;
  executionId?: string;
  /** Its input is damaged or in external storage, so any schedule may have started it. */
  inputUnreadable?: true;
}

/** A root and all its descendants, each parent before its children. A child whose parent is gone is a root. */
export type Family = readonly [root: Member, ...descendants: Member[]];

export const MAX_FAMILY_SIZE = 200_000;

export interface FamilyReading {
  /** Each once, however many of its members were asked for. An id in none of them, nor unreadable, is gone. */
  families: Family[];
  unreadable: { workflowId: string; message: string }[];
}

export interface Removal {
  /** A family, or for a manual delete one member with its descendants, as they were read. All are finished. */
  members: Family;
  /** A hold on any of these keeps the members. */
  family: readonly Member[];
  /** For the audit: the rule of each member, in their order. */
  rules?: readonly string[];
  /** For each `keepLatest` that governs a member, the runs that it keeps. If one of them is lost, the members stay. */
  laterRuns?: readonly (readonly Member[])[];
}

/** What the audit says of every workflow of one call. */
export type Attribution = Pick<
  AuditEntry,
  'by' | 'actor' | 'address' | 'passId' | 'reason' | 'archive' | 'archiveSha256'
>;

export interface Outcome {
  members: readonly Member[];
  /** Those that went, and were audited. Without a transaction this can be some of them. */
  deleted: readonly Member[];
  /** Why the others stay. `changed`: a member differs from what was read or is being started, or the family has grown. */
  obstacle?: { reason: 'held' | 'changed' | 'failed'; message: string };
}

export interface ExecutionDAOFacade {
  /** The whole family of each id, from the store. */
  readFamilies(workflowIds: readonly string[]): Promise<FamilyReading>;
  /** Those of the workflows that exist, from the store, without their families. */
  readMembers(workflowIds: readonly string[]): Promise<Member[]>;
  /** One for each id. An outage may come as the `error` of a copy. */
  readCopies(workflowIds: readonly string[]): AsyncIterable<Copy>;
  /**
   * Checks every member and hold again, deletes children first with tasks, logs and queue entries, and audits.
   * One removal that fails does not keep the others. When `signal` aborts, those not yet begun get no outcome.
   */
  removeWorkflow(removals: readonly Removal[], attribution: Attribution, signal?: AbortSignal): AsyncIterable<Outcome>;
  /** Waits for an index that lags behind deletes, and returns what it has kept. */
  leftInIndex?(): Promise<LeftInIndex | undefined>;
  /** Completes the removals that were begun for `by` and cut short. With transactions there are none. */
  finishInterrupted(by: Attribution['by'], signal: AbortSignal): AsyncIterable<Outcome>;
}
