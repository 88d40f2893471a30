/** How large stored workflows are. Both databases know the length of a value without reading it. */

import { type RawBuilder, sql } from 'kysely';
import type { Sql } from '../database.js';

function bytesOf(...columns: string[]): RawBuilder<number> {
  const lengths = columns.map((column) => sql`coalesce(octet_length(${sql.ref(column)}), 0)`);
  return sql<number>`${sql.join(lengths, sql` + `)}`;
}

export const WORKFLOW_BYTES = bytesOf('workflow.state', 'workflow.input', 'workflow.output', 'workflow.definition');
export const TASK_BYTES = bytesOf('task.state', 'task.input', 'task.output');

export async function workflowSizes(
  { query, oneOf }: Sql,
  ids: readonly string[],
  withTasks: boolean,
): Promise<Map<string, number>> {
  if (ids.length === 0) return new Map();
  const workflows = query
    .selectFrom('workflow')
    .select(['id', WORKFLOW_BYTES.as('bytes')])
    .where(oneOf('id', ids));
  const tasks = query
    .selectFrom('task')
    .select(['workflow_id as id', sql<number>`sum(${TASK_BYTES})`.as('bytes')])
    .where(oneOf('workflow_id', ids))
    .groupBy('workflow_id');
  const sizes = new Map<string, number>();
  for (const { id, bytes } of await (withTasks ? workflows.unionAll(tasks) : workflows).execute()) {
    sizes.set(id, (sizes.get(id) ?? 0) + Number(bytes));
  }
  return sizes;
}
