/** What the client's methods take. These are the API's shapes, with every field that has a default made optional. */

import type { TaskDef, WorkflowDef, WorkflowTask } from '../wire/definitions.js';
import type { ScheduleInput, TimingInput } from '../wire/schedule.js';
import type { StartWorkflowRequest } from '../wire/start-request.js';

/** Epoch milliseconds, or ISO 8601 with an offset. */
export type Instant = number | string;

/** Drops an index signature, which `Omit` would otherwise keep in place of the named fields. */
type Named<Shape> = { [Key in keyof Shape as string extends Key ? never : Key]: Shape[Key] };

/** `Shape` with the fields of `Own`, and all its other fields optional. */
type With<Shape, Own> = Partial<Omit<Named<Shape>, keyof Own>> & Own;

/** Definitions may also carry fields that only Conductor knows. */
type Open = Record<string, unknown>;

export type TaskDefRequest = With<TaskDef, { name: string }> & Open;

interface OwnTaskFields {
  name: string;
  taskReferenceName: string;
  taskDefinition?: Partial<Named<TaskDef>> & Open;
  decisionCases?: Record<string, WorkflowTaskRequest[]>;
  defaultCase?: WorkflowTaskRequest[];
  forkTasks?: WorkflowTaskRequest[][];
  loopOver?: WorkflowTaskRequest[];
}
export type WorkflowTaskRequest = With<WorkflowTask, OwnTaskFields> & Open;

export type WorkflowDefRequest = With<WorkflowDef, { name: string; tasks: WorkflowTaskRequest[] }> & Open;

export type StartRequest = With<StartWorkflowRequest, { name: string }>;

interface Bounds {
  scheduleStartTime?: Instant;
  scheduleEndTime?: Instant;
}

export type TimingRequest = With<TimingInput, Bounds>;

export type ScheduleRequest = With<
  ScheduleInput,
  Bounds & { name: string; startWorkflowRequest: StartRequest; pausedUntil?: Instant }
>;
