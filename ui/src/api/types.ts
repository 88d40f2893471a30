/** Short names for the types that are generated from the OpenAPI spec. */

import type { components, paths } from './schema.js';

type Schemas = components['schemas'];

export type Alert = Schemas['Alert'];
export type AlertChannel = Schemas['AlertChannel'];
export type AuditEntry = Schemas['AuditEntry'];
export type Backfill = Schemas['Backfill'];
export type Backlog = Schemas['Backlog'];
export type Calendar = Schemas['Calendar'];
export type ChangeEntry = Schemas['ChangeEntry'];
export type Health = Schemas['Health'];
export type Hold = Schemas['Hold'];
export type PassReport = Schemas['PassReport'];
export type Policy = Schemas['Policy'];
export type Preview = Schemas['Preview'];
export type RetentionRule = Schemas['RetentionRule'];
export type RetentionStatus = Schemas['RetentionStatus'];
export type Schedule = Schemas['Schedule'];
export type RunPage = Schemas['RunPage'];
export type ScheduledRun = Schemas['ScheduledRun'];
export type ScheduleProblem = Schemas['ScheduleProblem'];
export type ScheduleStats = Schemas['ScheduleStats'];
export type WorkflowSummary = Schemas['WorkflowSummary'];
export type ScheduleLoad = Schemas['ScheduleLoad'];
export type ScheduleWithTags = Schemas['ScheduleWithTags'];
export type ScheduleOverview = Schemas['ScheduleOverview'];
export type ServerInfo = Schemas['ServerInfo'];
export type Tag = Schemas['Tag'];
export type Task = Schemas['Task'];
export type UpcomingLoad = Schemas['UpcomingLoad'];
export type Warning = Schemas['Warning'];
export type WorkflowDef = Schemas['WorkflowDef'];
export type Workflow = Schemas['Workflow'];

type BodyOf<Path extends keyof paths> = paths[Path] extends {
  post: { requestBody?: { content: { 'application/json': infer Body } } };
}
  ? Body
  : never;

export type ScheduleRequest = BodyOf<'/api/scheduler/schedules'>;
export type Timing = BodyOf<'/api/scheduler/preview'>;
