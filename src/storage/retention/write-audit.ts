/** Writes audit entries, in the transaction that deletes their workflows or learns that they are gone. */

import { groupBy } from '../../common/group-by.js';
import type { Attribution, Removal } from '../../retention/history.js';
import type { Note } from '../../retention/stores.js';
import type { Row, Sql } from '../database.js';

/** An attached server allows any text, but PostgreSQL stores no NUL and indexes at most about 2,700 bytes. */
export const storedCorrelationId = (id: string): string => id.slice(0, 600).replaceAll('\0', '\uFFFD').toWellFormed();

export function notesFor({ members, rules }: Removal, attribution: Attribution): Note[] {
  const [{ workflowId: rootId }, size] = [members[0], members.length];
  return members.map((member, place) => ({ member, rootId, size, rule: rules?.[place], attribution }));
}

function groupsOf(notes: readonly Note[]): [Note, ...Note[]][] {
  const groups = groupBy(notes, ({ member, rule, attribution }) =>
    JSON.stringify([member.workflowName, member.scheduleName, rule, attribution]),
  );
  return [...groups.values()];
}

/** Call it in a transaction after `lockRetention`. */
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
      archive_sha256: attribution.archiveSha256 ?? null,
      schedule_name: member.scheduleName ?? null,
      address: attribution.address ?? null,
      reason: attribution.reason ?? null,
    });
    for (const { member: one, rootId } of group) {
      entries.push({
        id: id++,
        group_id: groupId,
        workflow_id: one.workflowId,
        status: one.status,
        end_time: one.endTime,
        root_id: rootId === one.workflowId ? null : rootId,
        parent_id: rootId === one.workflowId || rootId === one.parentId ? null : (one.parentId ?? null),
        correlation_id: one.correlationId ? storedCorrelationId(one.correlationId) : null,
      });
    }
  }
  await tx.insertMany('retention_audit_group', groups);
  await tx.insertMany('retention_audit', entries);
}
