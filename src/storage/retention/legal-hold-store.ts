/** Named holds. They are looked up by id and by correlation id, so that a delete reads only those that may match. */

import { isDeepStrictEqual } from 'node:util';
import type { Caller } from '../../common/caller.js';
import { actionBetween } from '../../common/changes.js';
import { Conflict } from '../../common/errors.js';
import { idsOf } from '../../retention/families.js';
import type { Member } from '../../retention/history.js';
import type { LegalHoldStore, Note } from '../../retention/stores.js';
import type { LegalHold } from '../../wire/legal-holds.js';
import { recordChanges } from '../change-log.js';
import type { Database, Sql } from '../database.js';
import { scheduleNamesAmong } from '../schedule-names.js';
import { lockRetention } from './lock-retention.js';
import { storedJson } from './stored-json.js';
import { storedCorrelationId } from './write-audit.js';

/** Every delete tests these holds, since they have neither ids nor a correlation id to be looked up by. */
const MAX_BROAD_HOLDS = 500;
const BROAD = '*';

const correlationKey = (correlationId: string): string => `correlation:${storedCorrelationId(correlationId)}`;
const idKey = (workflowId: string): string => `id:${workflowId}`;

function keysOf({ workflowIds, correlationId }: LegalHold): string[] {
  if (workflowIds) return [...new Set(workflowIds)].map(idKey);
  return [correlationId === undefined ? BROAD : correlationKey(correlationId)];
}

/** Includes every hold that matches one of the members. */
export async function legalHoldsNear(from: Sql, members: readonly Member[]): Promise<LegalHold[]> {
  const { query } = from;
  if (!(await query.selectFrom('retention_legal_hold').select('name').limit(1).executeTakeFirst())) return [];
  const correlationIds = new Set(members.flatMap(({ correlationId }) => correlationId ?? []));
  const keys = [BROAD, ...idsOf(members).map(idKey), ...[...correlationIds].map(correlationKey)];
  const names = query.selectFrom('retention_legal_hold_key').select('name').where(from.oneOf('key', keys));
  const holds = query.selectFrom('retention_legal_hold').select('hold').where('name', 'in', names);
  return (await holds.orderBy('name').execute()).map((row) => storedJson(row.hold));
}

async function findHold({ query }: Sql, name: string): Promise<LegalHold | undefined> {
  const row = await query.selectFrom('retention_legal_hold').select('hold').where('name', '=', name).executeTakeFirst();
  return row && storedJson(row.hold);
}

async function refuseTooManyBroadHolds({ query }: Sql): Promise<void> {
  const broad = query.selectFrom('retention_legal_hold_key').select('name').where('key', '=', BROAD);
  if ((await broad.execute()).length <= MAX_BROAD_HOLDS) return;
  throw new Conflict(
    `At most ${MAX_BROAD_HOLDS} holds may have neither workflowIds nor a correlationId. Release one, or add such a condition`,
  );
}

export class SqlLegalHoldStore implements LegalHoldStore {
  constructor(private readonly database: Database) {}

  find(name: string): Promise<LegalHold | undefined> {
    return findHold(this.database.reader(), name);
  }

  async list(start: number, size: number): Promise<LegalHold[]> {
    const holds = this.database.reader().query.selectFrom('retention_legal_hold').select('hold').orderBy('name');
    return (await holds.limit(size).offset(start).execute()).map((row) => storedJson(row.hold));
  }

  save(name: string, caller: Caller, decide: (stored: LegalHold | undefined) => LegalHold): Promise<LegalHold> {
    return this.database.transaction(async (tx) => {
      await lockRetention(tx);
      const before = await findHold(tx, name);
      const after = storedJson<LegalHold>(JSON.stringify(decide(before)));
      if (!isDeepStrictEqual(before, after)) await this.replace(tx, { name, caller, before, after });
      await refuseTooManyBroadHolds(tx);
      return after;
    });
  }

  release(name: string, caller: Caller): Promise<boolean> {
    return this.database.transaction(async (tx) => {
      await lockRetention(tx);
      const before = await findHold(tx, name);
      if (before) await this.replace(tx, { name, caller, before });
      return before !== undefined;
    });
  }

  async scheduleExists(name: string): Promise<boolean> {
    return (await scheduleNamesAmong(this.database, [name])).length > 0;
  }

  async beingDeleted(): Promise<Member[]> {
    const notes = this.database.query.selectFrom('retention_note').select('note');
    const rows = await notes.where('busy_until', '>', this.database.clock.now()).execute();
    return rows.map((row) => storedJson<Note>(row.note).member);
  }

  private async replace(
    tx: Sql,
    change: { name: string; caller: Caller; before?: LegalHold; after?: LegalHold },
  ): Promise<void> {
    const { name, before, after } = change;
    await tx.query.deleteFrom('retention_legal_hold').where('name', '=', name).execute();
    const oldKeys = tx.oneOf('key', before ? keysOf(before) : []);
    await tx.query.deleteFrom('retention_legal_hold_key').where(oldKeys).where('name', '=', name).execute();
    if (after) {
      await tx.insertMany('retention_legal_hold', [{ name, hold: JSON.stringify(after) }]);
      await tx.insertMany(
        'retention_legal_hold_key',
        keysOf(after).map((key) => ({ key, name })),
      );
    }
    const time = this.database.clock.now();
    await recordChanges(tx, [{ ...change, time, kind: 'legal-hold', action: actionBetween(before, after) }]);
  }
}
