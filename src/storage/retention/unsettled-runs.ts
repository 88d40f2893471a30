/** Finds the runs whose record is still POLLED. Only a run's existence keeps recovery from starting its slot again. */

import type { Member } from '../../retention/history.js';
import type { Sql } from '../database.js';
import { isPolled } from '../scheduler/conditions.js';

/** On the built-in engine a run has its record's id; attached, that id is in the run's input. */
const recordIdOf = ({ executionId, workflowId }: Member): string => executionId ?? workflowId;

/** Returns workflow ids. A scheduled run has no parent. */
export async function unsettledAmong(from: Sql, members: readonly Member[]): Promise<Set<string>> {
  const roots = members.filter(({ parentId }) => parentId === undefined);
  const records = from.query.selectFrom('workflow_schedule_execution').select('execution_id').where(isPolled);
  const rows = await records.where(from.oneOf('execution_id', roots.map(recordIdOf))).execute();
  const polled = new Set(rows.map((row) => row.execution_id));
  return new Set(roots.filter((root) => polled.has(recordIdOf(root))).map(({ workflowId }) => workflowId));
}
