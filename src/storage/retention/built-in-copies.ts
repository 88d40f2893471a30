/** Reads the built-in engine's workflows with their task logs, in batches that are bounded by bytes. */

import { sql } from 'kysely';
import { batchesOf, isolateFailures, pacedBatchesOf } from '../../common/batches.js';
import { Unavailable } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import { taskIdOf } from '../../engine/model/ids.js';
import { type Copy, withLogs } from '../../retention/archive/copies.js';
import type { Sql } from '../database.js';
import { readWorkflows } from '../engine/read-workflows.js';
import { stored } from '../engine/rows.js';
import type { Snapshots } from '../engine/snapshots.js';
import { workflowSizes } from '../engine/workflow-sizes.js';

/** Small, because parsing a batch keeps the event loop. */
const BATCH = { rows: 100, bytes: 2 ** 20 };

async function sizesOf(from: Sql, ids: readonly string[]): Promise<Map<string, number>> {
  const sizes = await workflowSizes(from, ids, true);
  const logs = from.query
    .selectFrom('task_log')
    .select(['workflow_id', sql<number>`sum(octet_length(line))`.as('bytes')]);
  for (const { workflow_id, bytes } of await logs
    .where(from.oneOf('workflow_id', ids))
    .groupBy('workflow_id')
    .execute()) {
    sizes.set(workflow_id, (sizes.get(workflow_id) ?? 0) + Number(bytes));
  }
  return sizes;
}

async function readWithLogs(from: Sql, ids: readonly string[], snapshots: Snapshots): Promise<Copy[]> {
  const workflows = new Map((await readWorkflows(from, ids, snapshots)).map((one) => [one.workflowId, one]));
  const lines = from.query.selectFrom('task_log').selectAll().where(from.oneOf('workflow_id', ids));
  const logs = new Map<string, JsonObject[]>();
  for (const row of await lines.orderBy('id').execute()) {
    const taskId = taskIdOf(row.workflow_id, row.seq);
    const line = { log: stored<string>(row.line), taskId, createdTime: row.created_time };
    logs.get(taskId)?.push(line) ?? logs.set(taskId, [line]);
  }
  return ids.map((workflowId) => {
    const workflow = workflows.get(workflowId);
    return { workflowId, workflow: workflow && withLogs(workflow, logs) };
  });
}

export async function* readCopies(
  from: Sql,
  workflowIds: readonly string[],
  snapshots: Snapshots,
): AsyncIterable<Copy> {
  const read = (ids: readonly string[]): Promise<Copy[]> => readWithLogs(from, ids, snapshots);
  for (const ids of batchesOf(workflowIds, BATCH)) {
    const sizes = await sizesOf(from, ids);
    for await (const batch of pacedBatchesOf(ids, { ...BATCH, bytesOf: (id) => sizes.get(id) ?? 0 })) {
      for await (const attempt of isolateFailures(batch, read, (error) => !(error instanceof Unavailable))) {
        yield* attempt.failed
          ? attempt.items.map((workflowId) => ({ workflowId, error: attempt.error }))
          : attempt.result;
      }
    }
  }
}
