/** The package's API. `downbeat-scheduler/cron` is the cron alone, and loads nothing else. */

export { ApiError, DownbeatClient } from './client/index.js';
export type { Clock } from './common/clock.js';
export { InvalidInput, Refusal, StartupError } from './common/errors.js';
export type { Log } from './common/log.js';
export type { SettingKey } from './config/settings.js';
export * from './cron/index.js';
export type { OrgOfRequest } from './http/request-org.js';
export type { WorkflowSchedule, WorkflowScheduleExecution } from './scheduler/model.js';
export { DEFAULT_ORG_ID, defaultOrgProvider, type OrgProvider } from './scheduler/org.js';
export type { SchedulerDAO } from './scheduler/scheduler-dao.js';
export type { SlotStart, StartLedger, StartOutcome, WorkflowStarter } from './scheduler/workflow-starter.js';
export { type Downbeat, type DownbeatOptions, startDownbeat } from './wiring/embed.js';
export { type OpenScheduler, type OpenSchedulerOptions, openScheduler } from './wiring/open-scheduler.js';
