/** Looks at queues from outside a transaction, and keeps the record of polls. */

import { AFTER_JOB_QUEUES } from '../../engine/model/queues.js';
import type { QueueStore } from '../../engine/store.js';
import type { Database } from '../database.js';
import { QUEUED_TOPIC } from './save-executions.js';

export function sqlQueueStore(database: Database): QueueStore {
  const lists = database.reader().query;
  const queued = database.query.selectFrom('task').where('queue', 'is not', null);

  /** One step through the index for each queue, however long it is. */
  const jobQueueAfter = async (previous: string): Promise<string | undefined> => {
    const next = queued.select('queue').where('queue', '>', previous).where('queue', '<', AFTER_JOB_QUEUES);
    return (await next.orderBy('queue').limit(1).executeTakeFirst())?.queue ?? undefined;
  };

  return {
    async firstWorkflow(queue) {
      const first = queued.select('workflow_id').where('queue', '=', queue).orderBy('queue_rank').limit(1);
      return (await first.executeTakeFirst())?.workflow_id;
    },

    async sizes(queues) {
      const rows = await lists
        .selectFrom('task')
        .where('queue', 'is not', null)
        .select(({ fn }) => ['queue', fn.countAll<number>().as('size')])
        .where((row) => (queues ? database.oneOf('queue', queues) : row('queue', '>=', AFTER_JOB_QUEUES)))
        .groupBy('queue')
        .execute();
      return new Map(rows.map(({ queue, size }) => [queue ?? '', size]));
    },

    async nonEmptyJobQueues() {
      const queues: string[] = [];
      for (let queue = await jobQueueAfter(''); queue; queue = await jobQueueAfter(queue)) queues.push(queue);
      return queues;
    },

    onQueued: (listener) => database.listen(QUEUED_TOPIC, listener),

    savePolls: (polls, forgetBefore) =>
      database.transaction(async (tx) => {
        await tx.serializeOn('task polls');
        const rows = polls.map(({ queueName, domain = '', workerId, lastPollTime }) => ({
          task_type: queueName,
          domain,
          worker_id: workerId,
          polled_at: lastPollTime,
        }));
        await tx.insertMany('task_poll', rows, { updateOn: ['task_type', 'domain'] });
        await tx.query.deleteFrom('task_poll').where('polled_at', '<', forgetBefore).execute();
      }),

    async pollsSince(time) {
      const rows = await lists.selectFrom('task_poll').selectAll().where('polled_at', '>=', time).execute();
      return rows.map((row) => ({
        queueName: row.task_type,
        domain: row.domain || undefined,
        workerId: row.worker_id,
        lastPollTime: row.polled_at,
      }));
    },
  };
}
