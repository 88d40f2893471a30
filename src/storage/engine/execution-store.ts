/** The engine's transactions. */

import { LRUCache } from 'lru-cache';
import { firstBatchOf } from '../../common/batches.js';
import { codeOf } from '../../common/errors.js';
import type { Execution } from '../../engine/model/execution.js';
import type { ExecutionStore } from '../../engine/store.js';
import type { Database } from '../database.js';
import { abandonFamily, quarantine } from './damaged-workflows.js';
import { SqlEngineTransaction } from './engine-transaction.js';
import type { Snapshots } from './snapshots.js';
import type { StatusListener } from './status-changes.js';
import { WORKFLOW_BYTES } from './workflow-sizes.js';

const UNIQUE_VIOLATION = '23505';
const ATTEMPTS = 3;

const CACHED_CHARACTERS = 32_000_000;
const CACHED_EXECUTIONS = 2000;
/** What a task costs in memory beyond its text, in the same measure. */
const TASK_OVERHEAD = 400;

export function sqlExecutionStore(
  database: Database,
  snapshots: Snapshots,
  onStatusChanges: StatusListener,
): ExecutionStore {
  // Unfinished executions as this node last committed them, so that a step need not read all the tasks again.
  const cache = new LRUCache<string, Execution>({
    max: CACHED_EXECUTIONS,
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: (execution) =>
      Math.min(1 + execution.payloadSize + execution.tasks.size * TASK_OVERHEAD, CACHED_CHARACTERS / 2),
  });

  return {
    async transaction(work) {
      for (let attempt = 1; ; attempt++) {
        try {
          const { result, locked } = await database.transaction(async (sql) => {
            const tx = new SqlEngineTransaction(sql, snapshots, cache, onStatusChanges);
            return { result: await work(tx), locked: tx.locked };
          });
          for (const execution of locked)
            if (execution.workflow.endTime === undefined) cache.set(execution.workflow.id, execution);
          return result;
        } catch (error) {
          if (codeOf(error) !== UNIQUE_VIOLATION || attempt === ATTEMPTS) throw error;
        }
      }
    },

    async nextToWake(count) {
      const rows = await database.query
        .selectFrom('workflow')
        .select(['id', 'wake_at', WORKFLOW_BYTES.as('bytes')])
        .where('wake_at', 'is not', null)
        .orderBy('wake_at')
        .limit(count)
        .execute();
      const batch = firstBatchOf(rows, { bytesOf: ({ bytes }) => bytes });
      return batch.map(({ id, wake_at }) => ({ id, wakeAt: wake_at ?? 0 }));
    },

    quarantine: (id, until) => database.transaction((tx) => quarantine(tx, id, until)),
    abandonFamily: (id, now) => database.transaction((tx) => abandonFamily(tx, id, now, onStatusChanges)),

    async sleepingSince(time, count) {
      const sleeping = database.query.selectFrom('workflow').select('id').where('wake_at', '>', time);
      return (await sleeping.where('update_time', '>', time).limit(count).execute()).map(({ id }) => id);
    },

    async setWakeTime(id, time) {
      await database.query
        .updateTable('workflow')
        .set((row) => ({ wake_at: time, revision: row('revision', '+', 1) }))
        .where('id', '=', id)
        .where('wake_at', 'is not', null)
        .execute();
    },
  };
}
