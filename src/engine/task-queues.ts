/** What workers poll. A task is handed to one worker, and only after that is committed. */

import { LRUCache } from 'lru-cache';
import { Refusal } from '../common/errors.js';
import type { PollData } from '../wire/task-requests.js';
import type { Task } from '../wire/workflow.js';
import { workerQueue } from './model/queues.js';
import { taskView } from './model/views.js';
import type { Claimed, TaskRequest } from './running/claims.js';
import type { Commits } from './running/commits.js';
import type { PollLog } from './running/poll-log.js';
import type { UnitOfWork } from './running/unit-of-work.js';
import type { Waiters, WaitLimit } from './running/waiters.js';
import type { Secrets } from './secrets/secrets.js';
import type { QueueStore } from './store.js';

export interface Poll extends WaitLimit {
  taskType: string;
  domain?: string;
  workerId?: string;
  count: number;
}

export class TaskQueues {
  /** Queues whose last poll found tasks. Others get a cheap check first, which saves idle workers a transaction. */
  private readonly nonEmpty = new LRUCache<string, true>({ max: 1000 });

  constructor(
    private readonly store: QueueStore,
    private readonly commits: Commits,
    private readonly waiters: Waiters,
    private readonly polls: PollLog,
    private readonly secrets: Secrets,
  ) {}

  /** Returns as soon as there is a task, or an empty list on timeout. */
  async poll(poll: Poll): Promise<Task[]> {
    const { taskType, domain, workerId, count, signal } = poll;
    const queue = workerQueue(taskType, domain);
    const attempt = (): Promise<Task[] | undefined> => {
      this.polls.note(taskType, domain, workerId);
      return this.take({ queue, count, workerId }, signal);
    };
    return (await this.waiters.until(queue, poll, attempt)) ?? [];
  }

  /** How many tasks can be polled now, by queue. Without names, every queue that has any. */
  async sizes(queues?: readonly string[]): Promise<Record<string, number>> {
    const sizes = await this.store.sizes(queues);
    return Object.fromEntries(queues?.map((queue) => [queue, sizes.get(queue) ?? 0]) ?? sizes);
  }

  async size(taskType: string, domain: string | undefined): Promise<number> {
    const queue = workerQueue(taskType, domain);
    return (await this.store.sizes([queue])).get(queue) ?? 0;
  }

  async pollData(taskType?: string): Promise<PollData[]> {
    return (await this.polls.all()).filter(({ queueName }) => taskType === undefined || queueName === taskType);
  }

  /** Fills in secrets. A task whose secret is missing fails, and is not handed out. */
  private async handOut(work: UnitOfWork, claimed: readonly Claimed[]): Promise<Task[]> {
    const tasks: Task[] = [];
    for (const { decider, task } of claimed) {
      if (task.status !== 'IN_PROGRESS') continue;
      try {
        tasks.push(Object.assign(taskView(decider.execution, task), { inputData: this.secrets.inputOf(task) }));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        decider.finish(task, 'FAILED', { reason: error.message });
        await work.settle(decider);
      }
    }
    return tasks;
  }

  /** A claim skips locked workflows. If that finds nothing, it waits for the first task's workflow and tries again. */
  private async take(wants: TaskRequest, callerGone: AbortSignal | undefined): Promise<Task[] | undefined> {
    const { queue } = wants;
    const claim = (waitFor?: string): Promise<Task[]> =>
      this.commits.share({
        wants: { ...wants, waitFor },
        apply: async (work, claims) => (callerGone?.aborted ? [] : this.handOut(work, await claims.take(wants))),
      });
    let tasks = this.nonEmpty.has(queue) ? await claim() : [];
    const first = tasks.length === 0 && (await this.store.firstWorkflow(queue));
    if (first) tasks = await claim(first);
    if (tasks.length > 0) this.nonEmpty.set(queue, true);
    else this.nonEmpty.delete(queue);
    return tasks.length > 0 ? tasks : undefined;
  }
}
