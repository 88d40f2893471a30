/** Tracks recent polls of each queue. They are kept in memory and written to the database every few seconds. */

import { LRUCache } from 'lru-cache';
import { type Clock, DAY, SECOND } from '../../common/clock.js';
import { Loop } from '../../common/lifecycle.js';
import type { Log } from '../../common/log.js';
import type { PollData } from '../../wire/task-requests.js';
import { storedDomain, workerQueue } from '../model/queues.js';
import type { QueueStore } from '../store.js';

/** Conductor's time after which a domain no longer counts as active. */
const ACTIVE_FOR = 10 * SECOND;
const SHARED_EVERY = 3 * SECOND;
const KEPT_FOR = 7 * DAY;
const MAX_QUEUES = 10_000;

const queueOf = ({ queueName, domain }: PollData): string => workerQueue(queueName, domain);

export class PollLog {
  readonly loop: Loop;
  private readonly latest = new LRUCache<string, PollData>({ max: MAX_QUEUES });
  private sharedAt = 0;

  constructor(
    private readonly store: QueueStore,
    private readonly clock: Clock,
    log: Log,
  ) {
    this.loop = new Loop({ name: 'engine-polls', clock, log, tick: () => this.share() });
  }

  note(taskType: string, domain: string | undefined, workerId = ''): void {
    this.latest.set(workerQueue(taskType, domain), {
      queueName: taskType,
      domain: domain && storedDomain(domain),
      workerId,
      lastPollTime: this.clock.now(),
    });
  }

  isPolled(taskType: string, domain: string): boolean {
    const poll = this.latest.peek(workerQueue(taskType, domain));
    return poll !== undefined && poll.lastPollTime > this.clock.now() - ACTIVE_FOR;
  }

  async all(): Promise<PollData[]> {
    this.merge(await this.store.pollsSince(0));
    return [...this.latest.values()].sort((a, b) => (queueOf(a) < queueOf(b) ? -1 : 1));
  }

  private merge(polls: readonly PollData[]): void {
    for (const poll of polls) {
      if (poll.lastPollTime > (this.latest.peek(queueOf(poll))?.lastPollTime ?? 0))
        this.latest.set(queueOf(poll), poll);
    }
  }

  private async share(): Promise<number> {
    const now = this.clock.now();
    const fresh = [...this.latest.values()].filter(({ lastPollTime }) => lastPollTime >= this.sharedAt);
    if (fresh.length > 0) await this.store.savePolls(fresh, now - KEPT_FOR);
    this.sharedAt = now;
    this.merge(await this.store.pollsSince(now - ACTIVE_FOR));
    return SHARED_EVERY;
  }
}
