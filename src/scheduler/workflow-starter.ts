/** What the scheduler needs of an engine. It cannot tell the built-in one from an attached server. */

import type { StartWorkflowRequest, WorkflowStatus } from '../wire/start-request.js';

export interface SlotStart {
  orgId: string;
  /** The record's id: shaped like a UUID, beginning with the slot's time, and the same on every attempt. */
  executionId: string;
  /** With the injected inputs and the suffixed idempotency key. */
  request: StartWorkflowRequest;
  /** When an earlier attempt was sent, if its outcome is still unknown. */
  sentAt?: number;
}

export type StartOutcome =
  | { kind: 'started'; workflowId: string }
  /** It can never succeed, or its outcome can never be known: the record becomes FAILED. */
  | { kind: 'refused'; reason: string }
  | {
      /** The record stays POLLED and comes back, with backoff unless `retryAt` says when. */
      kind: 'deferred';
      reason: string;
      retryAt?: number;
      /** It may have arrived, so the record keeps its `sentAt`. Otherwise that is cleared. */
      inDoubt?: boolean;
      /** The engine as a whole does not answer, which never fails a record. */
      outage?: boolean;
    };

/** What a starter may ask of the scheduler while it starts a batch. */
export interface StartLedger {
  /** Throws once the lease has run out: another node may have started the run since, and it may be deleted again. */
  confirmLease(): void;
  /** For an engine that does not de-duplicate. Durably sets `sentAt`, and returns the ids whose lease this node still holds. Only those may be sent. */
  noteSending(executionIds: readonly string[]): Promise<ReadonlySet<string>>;
  /** Workflows that the scheduler started lately, newest first, with which to try whether look-ups work. */
  knownRunIds(): Promise<string[]>;
}

/** What an engine says of a workflow. */
export interface WorkflowReport {
  status: WorkflowStatus;
  endTime?: number;
  /** Why it did not complete. */
  reason?: string;
  /** The name of the task that failed. */
  failedTask?: string;
}

export interface ReportRequest {
  workflowId: string;
  /** Given for routine checks, where an answer from a search index that lags will do. */
  lastStatus?: WorkflowStatus;
}

export interface WorkflowStarter {
  /** How many starts it can begin within a second or two; 0 during an outage, when nothing is claimed. */
  capacity(): number;
  /** One outcome for each start, in order. Throwing defers them all as unconfirmed. */
  start(starts: readonly SlotStart[], startLog: StartLedger): Promise<StartOutcome[]>;
  /** A workflow that no longer exists is left out. Throws when the engine does not answer. */
  statuses(workflowIds: readonly string[]): Promise<Map<string, WorkflowStatus>>;
  /** As `statuses`, with the details that the run history keeps. Without it, a run ends when its end is first seen. */
  reports?(requests: readonly ReportRequest[]): Promise<Map<string, WorkflowReport>>;
  /** Harmless when the workflow has ended or is gone. */
  terminate(workflowId: string, reason: string): Promise<void>;
}
