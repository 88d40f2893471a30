/** The marks that a start leaves on its workflow, and how a workflow is recognized by them. Pure. */

import type { Hit } from './search.js';
import { nameOf, type WorkflowOutline } from './workflows.js';

export interface StartMarks {
  executionId: string;
  workflowName: string;
  /** Absent for the latest. */
  version?: number;
  correlationId: string;
  sentAt: number;
}

/** Whether the correlation id is the record's id, and so belongs to no other run. */
export const hasUniqueCorrelationId = (marks: StartMarks): boolean => marks.correlationId === marks.executionId;

/** A sub-workflow or a failure workflow inherits the correlation id, and may be given the input too. */
export function resembles(workflow: WorkflowOutline, marks: StartMarks): boolean {
  return (
    !workflow.parentWorkflowId &&
    nameOf(workflow) === marks.workflowName &&
    (workflow.correlationId ?? '') === marks.correlationId
  );
}

/** Conductor moves a large input to external storage, which leaves only a correlation id of ours to go by. */
export const hidesInput = (workflow: WorkflowOutline): boolean =>
  Boolean(workflow.externalInputPayloadStoragePath) && workflow.input?._executionId === undefined;

export function hasMarks(workflow: WorkflowOutline, marks: StartMarks): boolean {
  const mark = hidesInput(workflow) ? workflow.correlationId : workflow.input?._executionId;
  return mark === marks.executionId && resembles(workflow, marks);
}

/** Whether a hit is worth reading from the store. */
export function mayHaveMarks({ workflowType, correlationId, input }: Hit, marks: StartMarks): boolean {
  if (workflowType !== marks.workflowName || (correlationId ?? '') !== marks.correlationId) return false;
  return !input?.includes('_executionId') || input.includes(marks.executionId);
}

/** The marks by which an existing workflow would be looked up. */
export function marksOf(workflow: WorkflowOutline): StartMarks {
  return {
    executionId: String(workflow.input?._executionId ?? workflow.workflowId),
    workflowName: nameOf(workflow),
    correlationId: workflow.correlationId ?? '',
    // By our clock where it can be had, so that a trial also shows up a server whose clock is far out.
    sentAt: Number(workflow.input?._executedTime) || (workflow.startTime ?? 0),
  };
}
