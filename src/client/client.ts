/** A typed client for Downbeat's REST API. The command line uses it too. `call` reaches any route that has no method. */

import { z } from 'zod';
import { isJsonObject } from '../common/json.js';
import { type AlertPage, type AlertsQuery, alertPage } from '../wire/alerts.js';
import { type TaskDef, taskDef, type WorkflowDef, workflowDef } from '../wire/definitions.js';
import { bulkReply } from '../wire/replies.js';
import { type Hold, hold, type PassReport, passReport } from '../wire/retention.js';
import {
  type Outcome,
  type RerunReply,
  type RunPage,
  rerunReply,
  runPage,
  type ScheduleStats,
  scheduleStats,
} from '../wire/runs.js';
import {
  type Preview,
  preview,
  type SavedSchedule,
  type Schedule,
  savedSchedule,
  schedule,
  type Tag,
  tags,
} from '../wire/schedule.js';
import {
  type Backfill,
  type BackfillRequest,
  backfill,
  type SlotRecord,
  slotRecord,
} from '../wire/schedule-history.js';
import { type Calendar, type CalendarInput, calendar } from '../wire/schedule-policy.js';
import { type WarningsReply, warningsReply } from '../wire/warnings.js';
import type { Workflow } from '../wire/workflow.js';
import { ApiError } from './api-error.js';
import { type CallOptions, Connection } from './connection.js';
import type {
  Instant,
  ScheduleRequest,
  StartRequest,
  TaskDefRequest,
  TimingRequest,
  WorkflowDefRequest,
} from './requests.js';

/** A repeat with the same key within a day returns the first result, and starts nothing. */
export interface Once {
  idempotencyKey?: string;
}

export interface RunsQuery {
  schedule?: string;
  tag?: string;
  workflowName?: string;
  outcome?: Outcome[];
  from?: Instant;
  to?: Instant;
  size?: number;
  /** The `next` of the previous page. */
  after?: string;
}

/** An attached Conductor leaves out empty fields, so its workflows are not checked field by field. */
const anyWorkflow = z.custom<Workflow>((value) => isJsonObject(value) && typeof value.workflowId === 'string');

const once = ({ idempotencyKey }: Once): CallOptions =>
  idempotencyKey ? { headers: { 'idempotency-key': idempotencyKey } } : {};

export class DownbeatClient extends Connection {
  /** Creates or replaces it. `ifMatch` and `createOnly` make the save conditional. */
  saveSchedule(
    body: ScheduleRequest,
    condition: Pick<CallOptions, 'ifMatch' | 'createOnly'> = {},
  ): Promise<SavedSchedule> {
    return this.read(savedSchedule, 'POST', '/scheduler/schedules', { body, ...condition });
  }

  async getSchedule(name: string): Promise<Schedule> {
    return this.read(schedule, 'GET', this.schedulePath(name));
  }

  listSchedules(query: { workflowName?: string } = {}): Promise<Schedule[]> {
    return this.read(z.array(schedule), 'GET', '/scheduler/schedules', { query });
  }

  async deleteSchedule(name: string): Promise<void> {
    await this.call('DELETE', this.schedulePath(name));
  }

  async pauseSchedule(name: string, query: { reason?: string; until?: Instant } = {}): Promise<void> {
    await this.call('PUT', `${this.schedulePath(name)}/pause`, { query });
  }

  async resumeSchedule(name: string): Promise<void> {
    await this.call('PUT', `${this.schedulePath(name)}/resume`);
  }

  async getTags(name: string): Promise<Tag[]> {
    return this.read(tags, 'GET', `${this.schedulePath(name)}/tags`);
  }

  async setTags(name: string, body: readonly Tag[]): Promise<void> {
    await this.call('PUT', `${this.schedulePath(name)}/tags`, { body });
  }

  previewSchedule(body: TimingRequest, query: { count?: number; after?: Instant } = {}): Promise<Preview> {
    return this.read(preview, 'POST', '/scheduler/preview', { body, query });
  }

  /** The warnings that saving these would give. */
  getWarnings(
    body: { [Kind in keyof WarningsReply]?: readonly object[] } & {
      assumeRegistered?: readonly { name: string; version?: number }[];
    },
  ): Promise<WarningsReply> {
    return this.read(warningsReply, 'POST', '/scheduler/warnings', { body });
  }

  async runSchedule(name: string, options: Once = {}): Promise<SlotRecord> {
    return this.read(slotRecord, 'POST', `${this.schedulePath(name)}/run`, once(options));
  }

  async rerunSlot(
    name: string,
    body: { scheduledTime: Instant; withDependents?: boolean; force?: boolean },
    options: Once = {},
  ): Promise<RerunReply> {
    return this.read(rerunReply, 'POST', `${this.schedulePath(name)}/rerun`, { body, ...once(options) });
  }

  async startBackfill(
    name: string,
    body: Partial<Omit<BackfillRequest, 'from' | 'to'>> & { from: Instant; to: Instant },
    options: Once = {},
  ): Promise<Backfill> {
    return this.read(backfill, 'POST', `${this.schedulePath(name)}/backfill`, { body, ...once(options) });
  }

  async getBackfill(name: string, id: string): Promise<Backfill> {
    return this.read(backfill, 'GET', this.pathTo(`${this.schedulePath(name)}/backfill`, id));
  }

  /** Newest first. */
  listRuns({ outcome, ...query }: RunsQuery = {}): Promise<RunPage> {
    return this.read(runPage, 'GET', '/scheduler/runs', { query: { ...query, outcome: outcome?.join(',') } });
  }

  async getStats(name: string, query: { from?: Instant; to?: Instant } = {}): Promise<ScheduleStats> {
    return this.read(scheduleStats, 'GET', `${this.schedulePath(name)}/stats`, { query });
  }

  async saveCalendar(name: string, body: Partial<CalendarInput>): Promise<Calendar> {
    return this.read(calendar, 'PUT', this.pathTo('/scheduler/calendars', name), { body });
  }

  listCalendars(): Promise<Calendar[]> {
    return this.read(z.array(calendar), 'GET', '/scheduler/calendars');
  }

  async deleteCalendar(name: string): Promise<void> {
    await this.call('DELETE', this.pathTo('/scheduler/calendars', name));
  }

  /** Creates or replaces that version. */
  async saveWorkflowDef(definition: WorkflowDefRequest): Promise<void> {
    const reply = await this.call('PUT', '/metadata/workflow', { body: [definition] });
    // Conductor reports a refusal inside a successful reply.
    const [refusal] = Object.values(bulkReply.safeParse(reply).data?.bulkErrorResults ?? {});
    if (refusal !== undefined) throw this.errorFor(new ApiError(400, refusal));
  }

  async getWorkflowDef(name: string, version?: number): Promise<WorkflowDef> {
    return this.read(workflowDef, 'GET', this.pathTo('/metadata/workflow', name), { query: { version } });
  }

  async saveTaskDef(definition: TaskDefRequest): Promise<void> {
    await this.call('POST', '/metadata/taskdefs', { body: [definition] });
  }

  async getTaskDef(name: string): Promise<TaskDef> {
    return this.read(taskDef, 'GET', this.pathTo('/metadata/taskdefs', name));
  }

  /** Returns the workflow's id. */
  startWorkflow(body: StartRequest): Promise<string> {
    return this.text('POST', '/workflow', { body });
  }

  async getWorkflow(id: string, query: { includeTasks?: boolean } = {}): Promise<Workflow> {
    return this.read(anyWorkflow, 'GET', this.pathTo('/workflow', id), { query });
  }

  async terminateWorkflow(
    id: string,
    query: { reason?: string; triggerFailureWorkflow?: boolean } = {},
  ): Promise<void> {
    await this.call('DELETE', this.pathTo('/workflow', id), { query });
  }

  listAlerts(query: Partial<AlertsQuery> = {}): Promise<AlertPage> {
    return this.read(alertPage, 'GET', '/alerts', { query });
  }

  /** Starts a pass of the cleaner. Follow it with `getPass`. */
  startPass(query: { dryRun?: boolean } = {}): Promise<PassReport> {
    return this.read(passReport, 'POST', '/retention/runs', { query });
  }

  async getPass(id: string): Promise<PassReport> {
    return this.read(passReport, 'GET', this.pathTo('/retention/runs', id));
  }

  async placeHold(workflowId: string, reason: string): Promise<Hold> {
    return this.read(hold, 'PUT', this.pathTo('/retention/holds', workflowId), { body: { reason } });
  }

  async releaseHold(workflowId: string): Promise<void> {
    await this.call('DELETE', this.pathTo('/retention/holds', workflowId));
  }

  private schedulePath(name: string): string {
    return this.pathTo('/scheduler/schedules', name);
  }
}
