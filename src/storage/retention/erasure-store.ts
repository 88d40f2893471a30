/** Finds and clears what other tables hold of erased workflows. The searches may scan a table, so they use a reader. */

import { type Expression, type RawBuilder, type SqlBool, sql } from 'kysely';
import { pacedBatchesOf } from '../../common/batches.js';
import { stringifyJson } from '../../common/json.js';
import type {
  AuditedWorkflow,
  ErasureStore,
  ScheduleRecord,
  Subject,
  Traces,
} from '../../retention/erasure/erasure-store.js';
import type { Attribution, Member } from '../../retention/history.js';
import { forgetAlertReasons } from '../alerts/forget-reasons.js';
import type { Database, Sql } from '../database.js';
import { readRequest } from '../scheduler/record-rows.js';
import { type EntryRow, selectEntries } from './audit-store.js';
import { lockRetention } from './lock-retention.js';
import { storedCorrelationId, writeAudit } from './write-audit.js';

const MOST_FOUND = 5000;
const SOME_INPUT = '"input":{"';

/** Unlike LIKE, this has no wildcards, and is case-sensitive on both databases. */
function contains({ dialect }: Sql, column: string, text: string): RawBuilder<SqlBool> {
  return sql`${sql.raw(dialect === 'sqlite' ? 'instr' : 'strpos')}(${sql.ref(column)}, ${text}) > 0`;
}

function auditedMember(row: EntryRow, subject: Subject): Member {
  // The audit keeps only the start of a very long correlation id.
  const isSubject = 'correlationId' in subject && row.correlation_id === storedCorrelationId(subject.correlationId);
  return {
    workflowId: row.workflow_id,
    workflowName: row.workflow_name,
    status: row.status,
    // The audit has no start time, so a hold's time range is tested on the end alone.
    startTime: row.end_time,
    endTime: row.end_time,
    parentId: row.parent_id ?? row.root_id ?? undefined,
    revision: 0,
    correlationId: isSubject ? subject.correlationId : (row.correlation_id ?? undefined),
    scheduleName: row.schedule_name ?? undefined,
  };
}

export class SqlErasureStore implements ErasureStore {
  constructor(private readonly database: Database) {}

  async auditedFamilies(subject: Subject, limit: number): Promise<AuditedWorkflow[]> {
    const reader = this.database.reader();
    const entries = selectEntries(reader);
    const matching =
      'workflowIds' in subject
        ? entries.where(reader.oneOf('workflow_id', subject.workflowIds))
        : entries.where('correlation_id', '=', storedCorrelationId(subject.correlationId));
    const rootIds = [...new Set((await matching.limit(limit).execute()).map((row) => row.root_id ?? row.workflow_id))];
    const below = await entries.where(reader.oneOf('root_id', rootIds)).execute();
    const ids = [...rootIds, ...below.map((row) => row.workflow_id)];
    const byId = new Map<string, AuditedWorkflow>();
    for (const row of await entries.where(reader.oneOf('workflow_id', ids)).orderBy('retention_audit.id').execute()) {
      const workflow = byId.get(row.workflow_id) ?? {
        member: auditedMember(row, subject),
        archiveFiles: [],
        isErased: false,
      };
      byId.set(row.workflow_id, workflow);
      if (row.archive !== null) workflow.archiveFiles.push(row.archive);
      workflow.isErased ||= row.deleted_by === 'erasure';
    }
    return [...byId.values()];
  }

  async hasArchivesWithoutCorrelationIds(): Promise<boolean> {
    const groups = this.database.reader().query.selectFrom('retention_audit_group').select('archive_sha256');
    const oldest = await groups.where('archive', 'is not', null).orderBy('id').limit(1).executeTakeFirst();
    return oldest?.archive_sha256 === null;
  }

  async recordsOf(subject: Subject, limit: number): Promise<ScheduleRecord[]> {
    const reader = this.database.reader();
    const table = reader.query.selectFrom('workflow_schedule_execution');
    const ofSubject: Expression<SqlBool> =
      'workflowIds' in subject
        ? reader.oneOf('run_id', subject.workflowIds)
        : contains(reader, 'request_json', `"correlationId":${JSON.stringify(subject.correlationId)}`);
    const withRunIds = table
      .select(['org_id', 'execution_id', 'schedule_name', 'workflow_name', 'execution_time', 'state', 'request_json'])
      .select(sql<string>`coalesce(workflow_id, execution_id)`.as('run_id'));
    const rows = await reader.query
      .selectFrom(withRunIds.as('record'))
      .select(['org_id', 'execution_id', 'run_id', 'schedule_name', 'workflow_name', 'execution_time', 'state'])
      .select(sql<number>`coalesce(octet_length(request_json), 0)`.as('size'))
      .where(ofSubject)
      .limit(limit)
      .execute();
    const records: ScheduleRecord[] = [];
    for await (const batch of pacedBatchesOf(rows, { rows: 1000, bytesOf: ({ size }) => size })) {
      const requests = table
        .select(['execution_id', 'request_json'])
        .where(reader.oneOf('org_id', [...new Set(batch.map((row) => row.org_id))]))
        .where(
          reader.oneOf(
            'execution_id',
            batch.map((row) => row.execution_id),
          ),
        );
      const correlationIds = new Map(
        (await requests.execute()).map((row) => [row.execution_id, readRequest(row)?.correlationId]),
      );
      for (const row of batch) {
        const [correlationId, time] = [correlationIds.get(row.execution_id), row.execution_time];
        if ('correlationId' in subject && correlationId !== subject.correlationId) continue;
        const run = { workflowId: row.run_id, workflowName: row.workflow_name ?? '', scheduleName: row.schedule_name };
        const status = row.state === 'FAILED' ? 'FAILED' : 'COMPLETED';
        const member = {
          ...run,
          correlationId,
          status,
          startTime: time,
          endTime: time,
          parentId: undefined,
          revision: 0,
        };
        records.push({ orgId: row.org_id, executionId: row.execution_id, isPolled: row.state === 'POLLED', member });
      }
    }
    return records;
  }

  clear({ workflowIds, records, toAudit }: Traces, attribution: Attribution): Promise<void> {
    return this.database.transaction(async (tx) => {
      await lockRetention(tx);
      const notes = toAudit.map((member) => ({
        member,
        rootId: member.workflowId,
        size: 1,
        rule: undefined,
        attribution,
      }));
      await writeAudit(tx, notes, this.database.clock.now());
      await tx.query
        .updateTable('retention_audit')
        .set({ correlation_id: null })
        .where(tx.oneOf('workflow_id', workflowIds))
        .execute();
      const cleared = records.map(({ orgId, executionId, member }) => ({
        org_id: orgId,
        execution_id: executionId,
        request_json: stringifyJson({ name: member.workflowName, input: {} }),
        reason: null,
      }));
      await tx.updateMany('workflow_schedule_execution', ['org_id', 'execution_id'], cleared);
      const reasons = tx.query.updateTable('schedule_history').set({ reason: null }).where('reason', 'is not', null);
      await reasons.where('workflow_id', 'is not', null).where(tx.oneOf('workflow_id', workflowIds)).execute();
      // A start that failed has no workflow id.
      await reasons
        .where(
          tx.oneOf(
            'execution_id',
            records.map(({ executionId }) => executionId),
          ),
        )
        .execute();
      await forgetAlertReasons(tx, workflowIds);
    });
  }

  async inputsKept(scheduleNames: readonly string[], text?: string): ReturnType<ErasureStore['inputsKept']> {
    const reader = this.database.reader();
    const keeps = (isNamed: Expression<SqlBool>, column: string): RawBuilder<SqlBool> => {
      const quotes = text === undefined ? sql`1 = 0` : contains(reader, column, JSON.stringify(text));
      return sql`((${isNamed} AND ${contains(reader, column, SOME_INPUT)}) OR ${quotes})`;
    };
    const schedules = await reader.query
      .selectFrom('workflow_schedule')
      .select('schedule_name')
      .where(keeps(reader.oneOf('schedule_name', scheduleNames), 'json_data'))
      .limit(MOST_FOUND)
      .execute();
    const isOfSchedule = sql<SqlBool>`kind = 'schedule' AND ${reader.oneOf('name', scheduleNames)}`;
    const changes = await reader.query
      .selectFrom('change_log')
      .select(['id', 'kind', 'name'])
      .where((eb) => eb.or([keeps(isOfSchedule, 'before_json'), keeps(isOfSchedule, 'after_json')]))
      .orderBy('id')
      .limit(MOST_FOUND)
      .execute();
    return { schedules: schedules.map((row) => row.schedule_name), changes };
  }
}
