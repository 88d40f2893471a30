/** What the built-in engine says of workflows for the run history. It reads no input, output or task. */

import { sql } from 'kysely';
import { batchesOf } from '../../common/batches.js';
import { isJsonObject, parseJson } from '../../common/json.js';
import type { WorkflowReport } from '../../scheduler/workflow-starter.js';
import type { Sql } from '../database.js';
import type { StatusChange } from './status-changes.js';

/** With `lock`, it locks the workflows and leaves out those that another transaction has locked. */
export async function readReports(
  database: Sql,
  ids: readonly string[],
  lock?: 'lock',
): Promise<Map<string, WorkflowReport>> {
  const workflows = database.query.selectFrom('workflow');
  const statuses = workflows
    .select(['id', 'status', 'end_time', sql<number>`octet_length(state)`.as('bytes')])
    .where(database.oneOf('id', ids));
  const rows = await (lock ? database.locking(statuses, 'skip') : statuses).execute();
  const reports = new Map<string, WorkflowReport>();
  for (const { id, status, end_time } of rows) reports.set(id, { status, endTime: end_time ?? undefined });

  const unsuccessful = rows.filter(({ status, end_time }) => end_time !== null && status !== 'COMPLETED');
  for (const batch of batchesOf(unsuccessful, { bytesOf: ({ bytes }) => bytes })) {
    const some = batch.map(({ id }) => id);
    for (const { id, state } of await workflows.select(['id', 'state']).where(database.oneOf('id', some)).execute()) {
      Object.assign(reports.get(id) ?? {}, failureIn(state));
    }
  }
  return reports;
}

/** Those that ended in the transaction that started them are left out, because settling reads their reports. */
export function reportsOf(changes: readonly StatusChange[]): Map<string, WorkflowReport> {
  return new Map(
    changes
      .filter(({ isNew }) => !isNew)
      .map(({ workflowId, status, endTime, reason, failedTask }) => [
        workflowId,
        { status, endTime, reason: reason ?? failedTask?.reason, failedTask: failedTask?.name },
      ]),
  );
}

/** A damaged workflow still has its status. */
function failureIn(state: string): Pick<WorkflowReport, 'reason' | 'failedTask'> {
  try {
    const details = parseJson(state);
    if (!isJsonObject(details)) return {};
    const [reason, name] = [
      details.reason,
      Array.isArray(details.failedNames) ? details.failedNames.at(-1) : undefined,
    ];
    return {
      reason: typeof reason === 'string' ? reason : undefined,
      failedTask: typeof name === 'string' ? name : undefined,
    };
  } catch {
    return {};
  }
}
