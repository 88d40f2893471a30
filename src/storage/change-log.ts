/** The change log in SQL. */

import { sql } from 'kysely';
import type { ChangeStore } from '../changes/change-log.js';
import { firstBatchOf } from '../common/batches.js';
import type { Change } from '../common/changes.js';
import { parseJson, stringifyJson } from '../common/json.js';
import { NO_REVISION } from '../common/revisions.js';
import { DEFAULT_ORG_ID } from '../scheduler/org.js';
import type { ChangeEntry, ChangeKind } from '../wire/changes.js';
import type { Database, Row, Sql } from './database.js';

const PRUNED_AT_ONCE = 1000;

const bytes = sql<number>`coalesce(octet_length(before_json), 0) + coalesce(octet_length(after_json), 0)`.as('bytes');

const storedValue = (text: string | null): unknown => (text === null ? undefined : parseJson(text));
const textOf = (value: unknown): string | null => (value === undefined ? null : stringifyJson(value));

/** Call it in the transaction that makes the changes, and only for those that really change something. */
export async function recordChanges(tx: Sql, changes: readonly Change[]): Promise<void> {
  await tx.insertMany(
    'change_log',
    changes.map(({ orgId = DEFAULT_ORG_ID, time, caller, kind, name, action, revision, before, after }) => ({
      org_id: orgId,
      time,
      actor: caller.actor,
      address: caller.address ?? null,
      kind,
      name,
      action,
      revision: revision ?? null,
      before_json: textOf(before),
      after_json: textOf(after),
    })),
  );
}

/** The latest revision that the log has for each name, so that a name that is created again counts on from there. */
export async function lastRevisions(
  tx: Sql,
  orgId: string,
  kind: ChangeKind,
  names: readonly string[],
): Promise<Map<string, number>> {
  if (names.length === 0) return new Map();
  const rows = await tx.query
    .selectFrom('change_log')
    .select(['name', sql<number | null>`max(revision)`.as('revision')])
    .where(tx.oneOf('name', names))
    .where('kind', '=', kind)
    .where('org_id', '=', orgId)
    .groupBy('name')
    .execute();
  return new Map(rows.map(({ name, revision }) => [name, revision ?? NO_REVISION]));
}

/**
 * What it was at a revision: the result of the change that made the revision, or else the starting point of the change
 * that ended it. Undefined when the log has neither.
 */
export async function stateAtRevision(
  reader: Sql,
  { orgId, kind, name }: { orgId: string; kind: ChangeKind; name: string },
  revision: number,
): Promise<unknown> {
  const row = await reader.query
    .selectFrom('change_log')
    .select(sql<string | null>`CASE WHEN revision = ${revision} THEN after_json ELSE before_json END`.as('json'))
    .where('name', '=', name)
    .where('kind', '=', kind)
    .where('org_id', '=', orgId)
    .where('revision', 'in', [revision, revision + 1])
    .orderBy('id')
    .limit(1)
    .executeTakeFirst();
  return storedValue(row?.json ?? null);
}

export function sqlChangeStore(database: Database): ChangeStore {
  return {
    async find(orgId, { kind, name, actor, from, to, after }, limit, signal) {
      let found = database.reader(signal).query.selectFrom('change_log').where('org_id', '=', orgId);
      if (name !== undefined) found = found.where('name', '=', name);
      if (kind !== undefined) found = found.where('kind', '=', kind);
      if (actor !== undefined) found = found.where('actor', '=', actor);
      if (from) found = found.where('time', '>=', from);
      if (to) found = found.where('time', '<=', to);
      if (after !== undefined) found = found.where('id', '<', after);
      const rows = await found.select(['id', bytes]).orderBy('id', 'desc').limit(limit).execute();
      return new Map(rows.map((row) => [row.id, row.bytes]));
    },

    async read(ids) {
      const reader = database.reader();
      const entries = reader.query.selectFrom('change_log').selectAll().where(reader.oneOf('id', ids));
      return (await entries.orderBy('id', 'desc').execute()).map(entryOf);
    },

    async prune(before) {
      const old = database.query.selectFrom('change_log').select(['id', bytes]).where('time', '<', before);
      const batch = firstBatchOf(await old.orderBy('time').limit(PRUNED_AT_ONCE).execute(), {
        bytesOf: (row) => row.bytes,
      });
      if (batch.length === 0) return false;
      const ids = batch.map(({ id }) => id);
      await database.query.deleteFrom('change_log').where(database.oneOf('id', ids)).execute();
      return true;
    },
  };
}

function entryOf(row: Row<'change_log'>): ChangeEntry {
  const { id, time, actor, address, kind, name, action, revision } = row;
  const [before, after] = [row.before_json, row.after_json].map(storedValue);
  return {
    id,
    time,
    actor,
    address: address ?? undefined,
    kind,
    name,
    action,
    revision: revision ?? undefined,
    before,
    after,
  };
}
