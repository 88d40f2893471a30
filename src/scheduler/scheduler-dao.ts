/** Storage of schedules and records one at a time, with the signatures of Conductor's interface. */

import type { WorkflowSchedule, WorkflowScheduleExecution } from './model.js';

export interface SchedulerDAO {
  /** Creates or replaces. A new schedule's cursor is its `nextRunTime`; an existing one's stays. */
  updateSchedule(schedule: WorkflowSchedule): Promise<void>;
  /** Creates or replaces. The run history follows it. */
  saveExecutionRecord(execution: WorkflowScheduleExecution): Promise<void>;

  findScheduleByName(orgId: string, name: string): Promise<WorkflowSchedule | undefined>;
  /** In order of name. */
  getAllSchedules(orgId: string): Promise<WorkflowSchedule[]>;
  findAllSchedules(orgId: string, workflowName: string): Promise<WorkflowSchedule[]>;
  /** Its history stays. */
  deleteWorkflowSchedule(orgId: string, name: string): Promise<void>;

  readExecutionRecord(orgId: string, executionId: string): Promise<WorkflowScheduleExecution | undefined>;
  removeExecutionRecord(orgId: string, executionId: string): Promise<void>;
  /** The POLLED ones. */
  getPendingExecutionRecordIds(orgId: string): Promise<string[]>;

  /** The cursor, or -1 when there is none. */
  getNextRunTimeInEpoch(orgId: string, scheduleName: string): Promise<number>;
  setNextRunTimeInEpoch(orgId: string, name: string, epochMillis: number): Promise<void>;
}
