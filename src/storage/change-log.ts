/** Writes the change log. */

import type { Change } from '../common/changes.js';
import { stringifyJson } from '../common/json.js';
import { DEFAULT_ORG_ID } from '../scheduler/org.js';
import type { Sql } from './database.js';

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
