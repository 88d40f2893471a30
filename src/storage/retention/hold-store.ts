/** Holds, and the turn-taking that orders each of them before or after each removal. */

import type { HoldStore } from '../../retention/stores.js';
import type { Hold } from '../../wire/retention.js';
import type { Database, Row, Sql } from '../database.js';

/** Every transaction that places a hold, deletes workflows or writes to the audit begins with this. */
export function takeRetentionTurn(tx: Sql): Promise<void> {
  return tx.serializeOn('retention');
}

export async function heldAmong(sql: Sql, workflowIds: readonly string[]): Promise<Set<string>> {
  const rows = await sql.query
    .selectFrom('retention_hold')
    .select('workflow_id')
    .where(sql.oneOf('workflow_id', workflowIds))
    .execute();
  return new Set(rows.map((row) => row.workflow_id));
}

const toHold = (row: Row<'retention_hold'>): Hold => ({
  workflowId: row.workflow_id,
  workflowName: row.workflow_name,
  reason: row.reason,
  createTime: row.created_at,
  createdBy: row.created_by,
});

export class SqlHoldStore implements HoldStore {
  constructor(private readonly database: Database) {}

  place({ workflowId, workflowName, reason, createTime, createdBy }: Hold): Promise<Hold | undefined> {
    return this.database.transaction(async (tx) => {
      await takeRetentionTurn(tx);
      const going = await tx.query
        .selectFrom('retention_note')
        .select('workflow_id')
        .where('workflow_id', '=', workflowId)
        .where('busy_until', '>', createTime)
        .executeTakeFirst();
      if (going) return undefined;
      const row = await tx.query
        .insertInto('retention_hold')
        .values({
          workflow_id: workflowId,
          workflow_name: workflowName,
          reason,
          created_at: createTime,
          created_by: createdBy,
        })
        .onConflict((conflict) =>
          conflict.column('workflow_id').doUpdateSet({ reason: reason || ((eb) => eb.ref('retention_hold.reason')) }),
        )
        .returningAll()
        .executeTakeFirstOrThrow();
      return toHold(row);
    });
  }

  async release(workflowId: string): Promise<boolean> {
    const { query } = this.database;
    const result = await query.deleteFrom('retention_hold').where('workflow_id', '=', workflowId).executeTakeFirst();
    return Number(result.numDeletedRows) > 0;
  }

  async list(start: number, size: number): Promise<Hold[]> {
    const rows = await this.database.query
      .selectFrom('retention_hold')
      .selectAll()
      .orderBy('created_at', 'desc')
      .orderBy('workflow_id')
      .limit(size)
      .offset(start)
      .execute();
    return rows.map(toHold);
  }

  heldAmong(workflowIds: readonly string[]): Promise<Set<string>> {
    return heldAmong(this.database, workflowIds);
  }
}
