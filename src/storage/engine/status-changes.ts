/** Reports top-level workflows that end or are revived, inside the transaction that stores the change. */

import type { JsonObject } from '../../common/json.js';
import type { Execution } from '../../engine/model/execution.js';
import { referenceOf } from '../../engine/model/state.js';
import type { WorkflowStatus } from '../../wire/start-request.js';
import type { Sql } from '../database.js';

export interface StatusChange {
  workflowId: string;
  /** Not final after a retry, restart or rerun. */
  status: WorkflowStatus;
  /** The workflow started and ended in this one transaction. */
  isNew: boolean;
  /** A restart moves it. */
  startTime: number;
  endTime?: number;
  /** Absent when the stored workflow cannot be read. */
  input?: JsonObject;
  /** The workflow's `reasonForIncompletion`. */
  reason?: string;
  failedTask?: { name: string; referenceName: string; reason?: string };
}

/**
 * Runs while the workflows' rows are locked, so it must not wait for a transaction that waits for a workflow.
 * If it throws, the change is rolled back. It runs again when the transaction is retried.
 */
export type StatusListener = (tx: Sql, changes: readonly StatusChange[]) => Promise<void>;

/** Call it before saving, which clears the pending changes. */
export function statusChangesOf(executions: readonly Execution[]): StatusChange[] {
  return executions
    .filter(({ changes, workflow }) => changes?.endedOrRevived && workflow.parentId === undefined)
    .map((execution) => {
      const { id, status, revision, startTime, endTime, input, reason, failedSeq } = execution.workflow;
      const task = execution.task(failedSeq);
      const failedTask = task && { name: task.step.task.name, referenceName: referenceOf(task), reason: task.reason };
      return { workflowId: id, status, isNew: revision === 0, startTime, endTime, input, reason, failedTask };
    });
}
