/** `downbeat-scheduler/client`: the typed client, without the server. */

export type { AlertPage, AlertView } from '../wire/alerts.js';
export type { TaskDef, WorkflowDef, WorkflowTask } from '../wire/definitions.js';
export type { Hold, PassReport } from '../wire/retention.js';
export type { Outcome, RunPage, ScheduledRun, ScheduleStats } from '../wire/runs.js';
export type { Preview, SavedSchedule, Schedule, Tag } from '../wire/schedule.js';
export type { Backfill, SlotRecord } from '../wire/schedule-history.js';
export type { Calendar, Policy } from '../wire/schedule-policy.js';
export type { Warning } from '../wire/warnings.js';
export type { Task, Workflow } from '../wire/workflow.js';
export { ApiError } from './api-error.js';
export { DownbeatClient, type RunsQuery } from './client.js';
export type { CallOptions, ClientOptions, Credentials } from './connection.js';
export type * from './requests.js';
