/** `SchedulerDAO` in SQL, on the pool or inside a transaction. */

import { stringifyJson } from '../../common/json.js';
import type { WorkflowSchedule, WorkflowScheduleExecution } from '../../scheduler/model.js';
import type { SchedulerDAO } from '../../scheduler/scheduler-dao.js';
import type { Database, Sql } from '../database.js';
import { inOrg, isPolled } from './conditions.js';
import { isOpen, stateAmong } from './history/fragments.js';
import { noteRemovedRecord, noteSavedRecord } from './history/saved-records.js';
import { readRecord } from './record-rows.js';
import { cursorOf, definitionColumns, NO_CURSOR, readSchedule } from './schedule-rows.js';

const GO_WITH_THE_SCHEDULE = [
  'workflow_schedule',
  'schedule_tag',
  'schedule_reference',
  'schedule_history_start',
  'schedule_problem',
  'schedule_request',
  'schedule_backfill',
] as const;

export class SqlSchedulerDAO implements SchedulerDAO {
  readonly #sql: Sql | Database;

  constructor(sql: Sql | Database) {
    this.#sql = sql;
  }

  async updateSchedule(schedule: WorkflowSchedule): Promise<void> {
    const definition = { ...definitionColumns(schedule), unreadable: null };
    await this.#sql.query
      .insertInto('workflow_schedule')
      .values({ ...definition, next_run_time: schedule.nextRunTime })
      .onConflict((conflict) => conflict.columns(['org_id', 'schedule_name']).doUpdateSet(definition))
      .execute();
  }

  async saveExecutionRecord(execution: WorkflowScheduleExecution): Promise<void> {
    const { startWorkflowRequest: request } = execution;
    const row = {
      org_id: execution.orgId,
      execution_id: execution.executionId,
      schedule_name: execution.scheduleName,
      workflow_id: execution.workflowId,
      scheduled_time: execution.scheduledTime,
      execution_time: execution.executionTime,
      state: execution.state,
      reason: execution.reason,
      zone_id: execution.zoneId,
      workflow_name: execution.workflowName ?? request?.name,
      request_json: request && stringifyJson(request),
      origin: execution.origin,
      retry_since: null,
    };
    await this.#atomically(async (tx) => {
      await tx.insertMany('workflow_schedule_execution', [row], { updateOn: ['org_id', 'execution_id'] });
      await noteSavedRecord(tx, execution);
    });
  }

  async findScheduleByName(orgId: string, name: string): Promise<WorkflowSchedule | undefined> {
    const schedules = this.#schedules();
    const row = await schedules.where('org_id', '=', orgId).where('schedule_name', '=', name).executeTakeFirst();
    return row && readSchedule(row);
  }

  async getAllSchedules(orgId: string): Promise<WorkflowSchedule[]> {
    const schedules = this.#schedules().orderBy('schedule_name');
    return (await schedules.where('org_id', '=', orgId).execute()).map(readSchedule);
  }

  async findAllSchedules(orgId: string, workflowName: string): Promise<WorkflowSchedule[]> {
    const schedules = this.#schedules().orderBy('schedule_name');
    return (await schedules.where('org_id', '=', orgId).where('workflow_name', '=', workflowName).execute()).map(
      readSchedule,
    );
  }

  async deleteWorkflowSchedule(orgId: string, name: string): Promise<void> {
    await this.#atomically(async ({ query }) => {
      // The scheduler records a deleted schedule's waiting slots as skipped first. A direct caller leaves them to this.
      await query
        .deleteFrom('schedule_history')
        .where('org_id', '=', orgId)
        .where('schedule_name', '=', name)
        .where(isOpen)
        .where(stateAmong(['waiting']))
        .execute();
      for (const table of GO_WITH_THE_SCHEDULE) {
        await query.deleteFrom(table).where('org_id', '=', orgId).where('schedule_name', '=', name).execute();
      }
    });
  }

  async readExecutionRecord(orgId: string, executionId: string): Promise<WorkflowScheduleExecution | undefined> {
    const records = this.#sql.query.selectFrom('workflow_schedule_execution').selectAll();
    const row = await records.where('org_id', '=', orgId).where('execution_id', '=', executionId).executeTakeFirst();
    return row && readRecord(row);
  }

  async removeExecutionRecord(orgId: string, executionId: string): Promise<void> {
    await this.#atomically(async (tx) => {
      const records = tx.query.deleteFrom('workflow_schedule_execution').returning(['schedule_name', 'incarnation']);
      const row = await records.where('org_id', '=', orgId).where('execution_id', '=', executionId).executeTakeFirst();
      if (!row) return;
      const isSchedulersOwn = row.incarnation !== null;
      await noteRemovedRecord(tx, { orgId, scheduleName: row.schedule_name, executionId, isSchedulersOwn });
    });
  }

  async getPendingExecutionRecordIds(orgId: string): Promise<string[]> {
    const records = this.#sql.query.selectFrom('workflow_schedule_execution').select('execution_id');
    return (await records.where(isPolled).where(inOrg(orgId)).execute()).map((row) => row.execution_id).sort();
  }

  async getNextRunTimeInEpoch(orgId: string, scheduleName: string): Promise<number> {
    const times = this.#sql.query.selectFrom('workflow_schedule').select(['next_run_time', 'cursor_time']);
    const row = await times.where('org_id', '=', orgId).where('schedule_name', '=', scheduleName).executeTakeFirst();
    return (row && cursorOf(row)) ?? NO_CURSOR;
  }

  async setNextRunTimeInEpoch(orgId: string, name: string, epochMillis: number): Promise<void> {
    const times = { next_run_time: epochMillis < 0 ? null : epochMillis, cursor_time: null };
    await this.#sql.updateMany(
      'workflow_schedule',
      ['org_id', 'schedule_name'],
      [{ org_id: orgId, schedule_name: name, ...times }],
    );
  }

  /** Outside a transaction it is a request that asks, and a schedule may be large. */
  #schedules() {
    const source = 'reader' in this.#sql ? this.#sql.reader() : this.#sql;
    return source.query.selectFrom('workflow_schedule').selectAll();
  }

  #atomically(work: (tx: Sql) => Promise<void>): Promise<void> {
    return 'transaction' in this.#sql ? this.#sql.transaction(work) : work(this.#sql);
  }
}
