/** Searches and prunes the audit. Entries are numbered without gaps, in groups that hold what they have in common. */

import { type Expression, type ExpressionBuilder, type InferResult, type SqlBool, sql } from 'kysely';
import type { AuditStore } from '../../retention/stores.js';
import type { Page } from '../../wire/replies.js';
import type { AuditEntry, AuditQuery } from '../../wire/retention.js';
import type { Database, Sql } from '../database.js';
import type { Tables } from '../tables/index.js';
import { lockRetention } from './lock-retention.js';
import { storedCorrelationId } from './write-audit.js';

const PRUNED_AT_ONCE = 1000;

type Filters = Partial<AuditQuery>;

function matchingGroups(eb: ExpressionBuilder<Tables, 'retention_audit_group'>, query: Filters): Expression<SqlBool> {
  return eb.and([
    ...(query.workflowName ? [eb('workflow_name', '=', query.workflowName)] : []),
    ...(query.schedule ? [eb('schedule_name', '=', query.schedule)] : []),
    ...(query.passId ? [eb('pass_id', '=', query.passId)] : []),
    ...(query.by ? [eb('deleted_by', '=', query.by)] : []),
    ...(query.actor ? [eb('actor', '=', query.actor)] : []),
    ...(query.from ? [eb('deleted_at', '>=', query.from)] : []),
    ...(query.to ? [eb('deleted_at', '<=', query.to)] : []),
    ...(query.beforeId ? [eb('retention_audit_group.id', '<', query.beforeId)] : []),
  ]);
}

export const selectEntries = ({ query }: Sql, filters: Filters = {}) =>
  query
    .selectFrom('retention_audit')
    .innerJoin('retention_audit_group', 'retention_audit_group.id', 'group_id')
    .select(['retention_audit.id', 'workflow_id', 'status', 'end_time', 'root_id', 'parent_id', 'correlation_id'])
    .select(['workflow_name', 'schedule_name', 'deleted_at', 'deleted_by', 'actor', 'address', 'pass_id', 'rule'])
    .select(['archive', 'archive_sha256', 'reason'])
    .where((eb) => matchingGroups(eb, filters));

export type EntryRow = InferResult<ReturnType<typeof selectEntries>>[number];

const toEntry = (row: EntryRow): AuditEntry => ({
  id: row.id,
  workflowId: row.workflow_id,
  workflowName: row.workflow_name,
  correlationId: row.correlation_id ?? undefined,
  schedule: row.schedule_name ?? undefined,
  status: row.status,
  endTime: row.end_time,
  rootWorkflowId: row.root_id ?? row.workflow_id,
  deletedAt: row.deleted_at,
  by: row.deleted_by,
  actor: row.actor,
  address: row.address ?? undefined,
  passId: row.pass_id ?? undefined,
  reason: row.reason ?? undefined,
  rule: row.rule ?? undefined,
  archive: row.archive ?? undefined,
  archiveSha256: row.archive_sha256 ?? undefined,
});

/** For the filters that an index of the entries serves. */
async function searchEntries(reader: Sql, query: AuditQuery): Promise<Page<AuditEntry>> {
  const { workflowId, correlationId, beforeId, start, size } = query;
  let matching = selectEntries(reader, query);
  if (workflowId) matching = matching.where('workflow_id', '=', workflowId);
  if (correlationId) matching = matching.where('correlation_id', '=', storedCorrelationId(correlationId));
  if (beforeId) matching = matching.where('retention_audit.id', '<', beforeId);
  const { total } = await matching.clearSelect().select(sql<number>`count(*)`.as('total')).executeTakeFirstOrThrow();
  const rows = await matching.orderBy('retention_audit.id', 'desc').limit(size).offset(start).execute();
  return { totalHits: total, results: rows.map(toEntry) };
}

/** Counts and pages over the groups alone, and reads only the entries of the page. */
async function searchGroups(reader: Sql, query: AuditQuery): Promise<Page<AuditEntry>> {
  const { start, size, beforeId } = query;
  const groups = reader.query.selectFrom('retention_audit_group').where((eb) => matchingGroups(eb, query));
  const groupSize = beforeId
    ? sql<number>`CASE WHEN id + size > ${beforeId} THEN ${beforeId} - id ELSE size END`
    : sql<number>`size`;
  const { total } = await groups
    .select(sql<number>`coalesce(sum(${groupSize}), 0)`.as('total'))
    .executeTakeFirstOrThrow();
  const counted = groups
    .select(['id', groupSize.as('size'), sql<number>`sum(${groupSize}) OVER (ORDER BY id DESC)`.as('through')])
    .orderBy('id', 'desc')
    .limit(start + size);
  const onPage = await reader.query
    .selectFrom(counted.as('counted'))
    .selectAll()
    .where('through', '>', start)
    .where(sql<number>`through - size`, '<', start + size)
    .execute();
  const ids = onPage.flatMap((group) => {
    const [from, to] = [Math.max(start, group.through - group.size), Math.min(start + size, group.through)];
    return Array.from({ length: to - from }, (_, offset) => group.id + group.through - 1 - from - offset);
  });
  const entries = selectEntries(reader).where(reader.oneOf('retention_audit.id', ids));
  return { totalHits: total, results: (await entries.orderBy('retention_audit.id', 'desc').execute()).map(toEntry) };
}

export class SqlAuditStore implements AuditStore {
  constructor(private readonly database: Database) {}

  search(query: AuditQuery, signal?: AbortSignal): Promise<Page<AuditEntry>> {
    const search = query.workflowId || query.correlationId ? searchEntries : searchGroups;
    return search(this.database.reader(signal), query);
  }

  async oldestAfter(id: number, limit: number, signal?: AbortSignal): Promise<AuditEntry[]> {
    const entries = selectEntries(this.database.reader(signal)).where('retention_audit.id', '>', id);
    return (await entries.orderBy('retention_audit.id').limit(limit).execute()).map(toEntry);
  }

  async prune(before: number): Promise<boolean> {
    if ((await this.endOfExpired(this.database, before)) === undefined) return false;
    await this.database.transaction(async (tx) => {
      await lockRetention(tx);
      const end = (await this.endOfExpired(tx, before)) ?? 0;
      await tx.query.deleteFrom('retention_audit').where('id', '<', end).execute();
      await tx.query.deleteFrom('retention_audit_group').where('id', '<', end).execute();
    });
    return true;
  }

  /** The id after the oldest few expired groups. */
  private async endOfExpired(from: Sql, before: number): Promise<number | undefined> {
    const oldest = from.query.selectFrom('retention_audit_group').select(['id', 'size', 'deleted_at']).orderBy('id');
    const first = await oldest.limit(1).executeTakeFirst();
    if (!first || first.deleted_at >= before) return undefined;
    const groups = await oldest.where('id', '<', first.id + PRUNED_AT_ONCE).execute();
    const last = groups.at(-1) ?? first;
    return groups.find((group) => group.deleted_at >= before)?.id ?? last.id + last.size;
  }
}
