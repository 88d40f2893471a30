import { sql } from 'kysely';
import { firstBatchOf } from '../../../common/batches.js';
import { isJsonObject, parseJson } from '../../../common/json.js';
import type { Sql } from '../../database.js';
import { summaryColumns } from '../../scheduler/summary-columns.js';
import { batches, type Step, statements } from '../steps.js';

export function scheduleSummaries(): Step[] {
  return [
    statements(
      'schedule summary columns',
      'ALTER TABLE workflow_schedule ADD COLUMN timing_json TEXT',
      'ALTER TABLE workflow_schedule ADD COLUMN summary_json TEXT',
    ),
    batches('schedule summaries', summarizeSome),
  ];
}

/** The cursor is the last org and name, separated by a line break, which neither can contain. */
async function summarizeSome(tx: Sql, cursor = '\n'): Promise<string | undefined> {
  const [orgId, name] = cursor.split('\n');
  const rest = tx.query
    .selectFrom('workflow_schedule')
    .select(['org_id', 'schedule_name'])
    .where(sql<boolean>`(org_id, schedule_name) > (${orgId}, ${name})`)
    .orderBy('org_id')
    .orderBy('schedule_name');
  const sizes = await rest.select(sql<number>`octet_length(json_data)`.as('bytes')).limit(5000).execute();
  const { length } = firstBatchOf(sizes, { bytesOf: ({ bytes }) => bytes });
  const rows = await rest.select('json_data').limit(length).execute();
  const summarized = rows.flatMap(({ json_data, ...key }) => {
    const stored = unlessDamaged(json_data);
    return isJsonObject(stored) ? [{ ...key, ...summaryColumns(stored, json_data) }] : [];
  });
  await tx.updateMany('workflow_schedule', ['org_id', 'schedule_name'], summarized);
  const last = rows.at(-1);
  return last && `${last.org_id}\n${last.schedule_name}`;
}

function unlessDamaged(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}
