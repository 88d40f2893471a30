/** The audit trail. Entries are numbered without gaps, in groups that hold what they have in common. */

import { type Expression, type ExpressionBuilder, type SqlBool, sql } from 'kysely';
import type { Attribution, Removal } from '../../retention/history.js';
import type { AuditStore, Note } from '../../retention/stores.js';
import type { Page } from '../../wire/replies.js';
import type { AuditEntry, AuditQuery } from '../../wire/retention.js';
import type { Database, Row, Sql } from '../database.js';
import type { Tables } from '../tables/index.js';
import { takeRetentionTurn } from './hold-store.js';

const PRUNED_AT_ONCE = 1000;

export function notesFor({ members, rules }: Removal, attribution: Attribution): Note[] {
  const [{ workflowId: rootId }, size] = [members[0], members.length];
  return members.map((member, place) => ({ member, rootId, size, rule: rules?.[place], attribution }));
}

const isSameGroup = (one: Note, other: Note): boolean =>
  one.rule === other.rule && one.attribution === other.attribution;

function groupsOf(notes: readonly Note[]): [Note, ...Note[]][] {
  const byName = new Map<string, [Note, ...Note[]][]>();
  for (const note of notes) {
    const groups = byName.get(note.member.workflowName) ?? [];
    const group = groups.find(([first]) => isSameGroup(first, note));
    if (group) group.push(note);
    else byName.set(note.member.workflowName, [...groups, [note]]);
  }
  return [...byName.values()].flat();
}

/** Call it in a transaction that has taken its retention turn. */
export async function writeAudit(tx: Sql, notes: readonly Note[], deletedAt: number): Promise<void> {
  if (notes.length === 0) return;
  const last = await tx.query.selectFrom('retention_audit').select('id').orderBy('id', 'desc').limit(1).execute();
  let id = (last[0]?.id ?? 0) + 1;
  const groups: Row<'retention_audit_group'>[] = [];
  const entries: Row<'retention_audit'>[] = [];
  for (const group of groupsOf(notes)) {
    const [{ member, rule, attribution }] = group;
    const groupId = id;
    groups.push({
      id: groupId,
      size: group.length,
      workflow_name: member.workflowName,
      deleted_at: deletedAt,
      deleted_by: attribution.by,
      actor: attribution.actor,
      pass_id: attribution.passId ?? null,
      rule: rule ?? null,
      archive: attribution.archive ?? null,
    });
    for (const { member: one, rootId } of group) {
      entries.push({
        id: id++,
        group_id: groupId,
        workflow_id: one.workflowId,
        status: one.status,
        end_time: one.endTime,
        root_id: rootId === one.workflowId ? null : rootId,
      });
    }
  }
  await tx.insertMany('retention_audit_group', groups);
  await tx.insertMany('retention_audit', entries);
}

function matching(eb: ExpressionBuilder<Tables, 'retention_audit_group'>, query: AuditQuery): Expression<SqlBool> {
  return eb.and([
    ...(query.workflowName ? [eb('workflow_name', '=', query.workflowName)] : []),
    ...(query.passId ? [eb('pass_id', '=', query.passId)] : []),
    ...(query.by ? [eb('deleted_by', '=', query.by)] : []),
    ...(query.actor ? [eb('actor', '=', query.actor)] : []),
    ...(query.from ? [eb('deleted_at', '>=', query.from)] : []),
    ...(query.to ? [eb('deleted_at', '<=', query.to)] : []),
  ]);
}

export class SqlAuditStore implements AuditStore {
  constructor(private readonly database: Database) {}

  async search(query: AuditQuery): Promise<Page<AuditEntry>> {
    const { workflowId, start, size } = query;
    if (workflowId !== undefined) {
      const all = await this.entries(sql`workflow_id = ${workflowId}`, query);
      return { totalHits: all.length, results: all.slice(start, start + size) };
    }
    const { total } = await this.database.query
      .selectFrom('retention_audit_group')
      .select(sql<number>`coalesce(sum(size), 0)`.as('total'))
      .where((eb) => matching(eb, query))
      .executeTakeFirstOrThrow();
    const ids = await this.idsOnPage(query);
    return { totalHits: total, results: await this.entries(this.database.oneOf('retention_audit.id', ids), query) };
  }

  async prune(before: number): Promise<boolean> {
    if ((await this.endOfExpired(this.database, before)) === undefined) return false;
    await this.database.transaction(async (tx) => {
      await takeRetentionTurn(tx);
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

  private async idsOnPage(query: AuditQuery): Promise<number[]> {
    const { start, size } = query;
    const counted = this.database.query
      .selectFrom('retention_audit_group')
      .select(['id', 'size', sql<number>`sum(size) OVER (ORDER BY id DESC)`.as('through')])
      .where((eb) => matching(eb, query))
      .orderBy('id', 'desc')
      .limit(start + size);
    const groups = await this.database.query
      .selectFrom(counted.as('counted'))
      .selectAll()
      .where('through', '>', start)
      .where(sql<number>`through - size`, '<', start + size)
      .execute();
    return groups.flatMap((group) => {
      const [from, to] = [Math.max(start, group.through - group.size), Math.min(start + size, group.through)];
      return Array.from({ length: to - from }, (_, offset) => group.id + group.through - 1 - from - offset);
    });
  }

  private async entries(which: Expression<SqlBool>, query: AuditQuery): Promise<AuditEntry[]> {
    const rows = await this.database.query
      .selectFrom('retention_audit')
      .innerJoin('retention_audit_group', 'retention_audit_group.id', 'group_id')
      .select(['workflow_id', 'status', 'end_time', 'root_id', 'workflow_name', 'deleted_at', 'deleted_by'])
      .select(['actor', 'pass_id', 'rule', 'archive'])
      .where(which)
      .where((eb) => matching(eb, query))
      .orderBy('retention_audit.id', 'desc')
      .execute();
    return rows.map((row) => ({
      workflowId: row.workflow_id,
      workflowName: row.workflow_name,
      status: row.status,
      endTime: row.end_time,
      rootWorkflowId: row.root_id ?? row.workflow_id,
      deletedAt: row.deleted_at,
      by: row.deleted_by,
      actor: row.actor,
      passId: row.pass_id ?? undefined,
      rule: row.rule ?? undefined,
      archive: row.archive ?? undefined,
    }));
  }
}
