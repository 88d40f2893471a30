/** What an erasure needs of Downbeat's own database: the places where a workflow's data outlives the workflow. */

import type { Attribution, Member } from '../history.js';

export type Subject = { workflowIds: readonly string[] } | { correlationId: string };

/** A deleted workflow, as the audit describes it. */
export interface AuditedWorkflow {
  member: Member;
  archiveFiles: string[];
  isErased: boolean;
}

/** A schedule record that still has its request. `member` describes its run, which may be gone or never have started. */
export interface ScheduleRecord {
  orgId: string;
  executionId: string;
  isPolled: boolean;
  member: Member;
}

export interface Traces {
  /** Workflows that are gone. Their failure reasons, and their correlation id in the audit, are cleared. */
  workflowIds: readonly string[];
  records: readonly ScheduleRecord[];
  /** Deleted earlier. They get an audit entry for the erasure too. */
  toAudit: readonly Member[];
}

export interface ErasureStore {
  /** The whole families of at most `limit` matching audit entries. */
  auditedFamilies(subject: Subject, limit: number): Promise<AuditedWorkflow[]>;
  /** Whether the audit has archived workflows from before it recorded correlation ids. */
  hasArchivesWithoutCorrelationIds(): Promise<boolean>;
  recordsOf(subject: Subject, limit: number): Promise<ScheduleRecord[]>;
  /** In one transaction. */
  clear(traces: Traces, attribution: Attribution): Promise<void>;
  /** The schedules and change-log entries that have an input and one of these names, or that contain the text. */
  inputsKept(
    scheduleNames: readonly string[],
    text?: string,
  ): Promise<{ schedules: string[]; changes: { id: number; kind: string; name: string }[] }>;
}
