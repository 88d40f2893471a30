/** Works out the change-log entries for definitions that are about to be written. */

import type { Caller } from '../common/caller.js';
import { actionBetween, type Change, isSameJson } from '../common/changes.js';
import { isJsonObject, parseJson } from '../common/json.js';
import type { Entry } from '../engine/metadata/definition-store.js';
import type { Sql } from './database.js';

/** Without the fields that every save sets. A damaged row is given as its text. */
function contentOf(json: string | null | undefined): unknown {
  if (!json) return undefined;
  try {
    const value = parseJson(json);
    if (!isJsonObject(value)) return value;
    const { createTime, createdBy, updateTime, updatedBy, ...content } = value;
    return content;
  } catch {
    return json;
  }
}

export async function definitionChanges(
  tx: Sql,
  entries: readonly Entry[],
  caller: Caller,
  time: number,
): Promise<Change[]> {
  const changes: Change[] = [];
  for (const { kind, name, version, json } of entries) {
    const stored = tx.query.selectFrom('definition').select('json').where('kind', '=', kind).where('name', '=', name);
    const old = await stored.where('version', '=', version).executeTakeFirst();
    const isTags = kind.endsWith('-tags');
    const [before, after] = [old?.json, json].map((text) =>
      isTags ? { tags: contentOf(text) ?? [] } : contentOf(text),
    );
    if (isSameJson(before, after)) continue;
    const action = isTags ? 'tags' : actionBetween(before, after);
    changes.push({ time, caller, kind: kind.startsWith('task') ? 'task' : 'workflow', name, action, before, after });
  }
  return changes;
}
