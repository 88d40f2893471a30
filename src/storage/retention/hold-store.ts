/** Holds on single workflows, and the look-up of all the holds, named or not, on some workflows. */

import type { Caller } from '../../common/caller.js';
import { actionBetween } from '../../common/changes.js';
import { idsOf } from '../../retention/families.js';
import type { Member } from '../../retention/history.js';
import { matcherOf } from '../../retention/hold-conditions.js';
import type { HoldStore, HoldsByWorkflow } from '../../retention/stores.js';
import type { AppliedHold } from '../../wire/legal-holds.js';
import type { Hold } from '../../wire/retention.js';
import { recordChanges } from '../change-log.js';
import type { Database, Row, Sql } from '../database.js';
import { legalHoldsNear } from './legal-hold-store.js';
import { lockRetention } from './lock-retention.js';

const toHold = (row: Row<'retention_hold'>): Hold => ({
  workflowId: row.workflow_id,
  workflowName: row.workflow_name,
  reason: row.reason,
  createTime: row.created_at,
  createdBy: row.created_by,
});

async function holdsByIds(from: Sql, ids: readonly string[]): Promise<Hold[]> {
  const holds = from.query.selectFrom('retention_hold').selectAll();
  return (await holds.where(from.oneOf('workflow_id', ids)).execute()).map(toHold);
}

export async function heldAmong(from: Sql, members: readonly Member[]): Promise<HoldsByWorkflow> {
  const held = new Map<string, AppliedHold[]>();
  const add = (hold: AppliedHold): unknown =>
    held.get(hold.workflowId)?.push(hold) ?? held.set(hold.workflowId, [hold]);
  for (const { workflowName: _, ...hold } of await holdsByIds(from, idsOf(members))) add(hold);
  for (const hold of await legalHoldsNear(from, members)) {
    const { name, reason, createTime, createdBy } = hold;
    for (const { workflowId } of members.filter(matcherOf(hold)))
      add({ name, workflowId, reason, createTime, createdBy });
  }
  return held;
}

export class SqlHoldStore implements HoldStore {
  constructor(private readonly database: Database) {}

  place(hold: Hold, caller: Caller): Promise<Hold | undefined> {
    const { workflowId } = hold;
    return this.database.transaction(async (tx) => {
      await lockRetention(tx);
      const going = await tx.query
        .selectFrom('retention_note')
        .select('workflow_id')
        .where('workflow_id', '=', workflowId)
        .where('busy_until', '>', hold.createTime)
        .executeTakeFirst();
      if (going) return undefined;
      const [before] = await holdsByIds(tx, [workflowId]);
      const after = before ? { ...before, reason: hold.reason || before.reason } : hold;
      if (before?.reason === after.reason) return before;
      const { workflowName: workflow_name, reason, createTime: created_at, createdBy: created_by } = after;
      const row = { workflow_id: workflowId, workflow_name, reason, created_at, created_by };
      await tx.insertMany('retention_hold', [row], { updateOn: ['workflow_id'] });
      await this.record(tx, { name: workflowId, caller, before, after });
      return after;
    });
  }

  release(workflowId: string, caller: Caller): Promise<boolean> {
    return this.database.transaction(async (tx) => {
      const deletion = tx.query.deleteFrom('retention_hold').where('workflow_id', '=', workflowId);
      const row = await deletion.returningAll().executeTakeFirst();
      if (row) await this.record(tx, { name: workflowId, caller, before: toHold(row) });
      return row !== undefined;
    });
  }

  async list(start: number, size: number): Promise<Hold[]> {
    const holds = this.database.reader().query.selectFrom('retention_hold').selectAll();
    const rows = await holds.orderBy('created_at', 'desc').orderBy('workflow_id').limit(size).offset(start).execute();
    return rows.map(toHold);
  }

  heldAmong(members: readonly Member[]): Promise<HoldsByWorkflow> {
    return heldAmong(this.database, members);
  }

  private record(tx: Sql, change: { name: string; caller: Caller; before?: Hold; after?: Hold }): Promise<void> {
    const action = actionBetween(change.before, change.after);
    return recordChanges(tx, [{ ...change, time: this.database.clock.now(), kind: 'hold', action }]);
  }
}
