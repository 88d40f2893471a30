/** `ChangeRecords` in SQL, and the tags that a schedule's changes include. */

import type { ChangeRecords } from '../../scheduler/change-records.js';
import type { Tag } from '../../wire/schedule.js';
import { lastRevisions, recordChanges } from '../change-log.js';
import type { Sql } from '../database.js';

export function changeRecords(tx: Sql): ChangeRecords {
  return {
    record: (changes) => recordChanges(tx, changes),
    lastRevisions: (orgId, kind, names) => lastRevisions(tx, orgId, kind, names),
    tagsOf: (orgId, names) => readTags(tx, orgId, names),
    async saveTags(orgId, tags) {
      if (tags.size === 0) return;
      const stored = tx.query.deleteFrom('schedule_tag').where('org_id', '=', orgId);
      await stored.where(tx.oneOf('schedule_name', [...tags.keys()])).execute();
      const rows = [...tags].flatMap(([name, list]) =>
        list.map(({ key, value, type }, position) => ({
          org_id: orgId,
          schedule_name: name,
          position,
          tag_key: key,
          tag_value: value,
          tag_type: type,
        })),
      );
      await tx.insertMany('schedule_tag', rows);
    },
  };
}

export async function readTags(database: Sql, orgId: string, names: readonly string[]): Promise<Map<string, Tag[]>> {
  const tags = new Map(names.map((name): [string, Tag[]] => [name, []]));
  if (names.length === 0) return tags;
  const all = database.query.selectFrom('schedule_tag').selectAll().where('org_id', '=', orgId);
  for (const row of await all.where(database.oneOf('schedule_name', names)).orderBy('position').execute()) {
    tags.get(row.schedule_name)?.push({ key: row.tag_key, value: row.tag_value, type: row.tag_type ?? undefined });
  }
  return tags;
}
