/**
 * Shares a few threads among jobs. Programs take turns, and one program never holds every thread, so any number of
 * runs of a runaway script leave room for the others. Threads start when needed and end when idle.
 */

import { MINUTE } from '../../common/clock.js';
import { Unavailable } from '../../common/errors.js';
import type { Job, Outcome, SandboxLimits } from './job.js';
import { SandboxThread } from './sandbox-thread.js';

const IDLE_LIFE = MINUTE;

interface Waiting {
  job: Job;
  resolve(outcome: Outcome): void;
  reject(error: unknown): void;
}

export class ThreadPool {
  /** By the program's source; the next to have a turn comes first. */
  private readonly waiting = new Map<string, Waiting[]>();
  /** The source that each is running. */
  private readonly busy = new Map<SandboxThread, string>();
  private idle: SandboxThread[] = [];
  private retiring: NodeJS.Timeout | undefined;
  private stopped = false;

  constructor(
    private readonly size: number,
    private readonly limits: SandboxLimits,
  ) {}

  run(job: Job): Promise<Outcome> {
    if (this.stopped) return Promise.reject(new Unavailable('The sandbox has stopped'));
    return new Promise((resolve, reject) => {
      const queue = this.waiting.get(job.source) ?? [];
      queue.push({ job, resolve, reject });
      this.waiting.set(job.source, queue);
      this.dispatch();
    });
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.retiring);
    for (const { reject } of [...this.waiting.values()].flat()) reject(new Unavailable('The sandbox has stopped'));
    this.waiting.clear();
    await Promise.all([...this.idle.splice(0), ...this.busy.keys()].map((thread) => thread.end()));
  }

  private dispatch(): void {
    while (this.busy.size < this.size) {
      const next = this.takeNext();
      if (!next) return;
      this.carryOut(next.job).then(next.resolve, next.reject);
    }
  }

  private takeNext(): Waiting | undefined {
    const running = [...this.busy.values()];
    for (const [source, queue] of this.waiting) {
      if (running.filter((other) => other === source).length >= Math.max(1, this.size - 1)) continue;
      this.waiting.delete(source);
      if (queue.length > 1) this.waiting.set(source, queue);
      return queue.shift();
    }
    return undefined;
  }

  private async carryOut(job: Job): Promise<Outcome> {
    this.idle = this.idle.filter((thread) => thread.usable);
    const thread = this.idle.pop() ?? new SandboxThread(this.limits);
    this.busy.set(thread, job.source);
    try {
      return await thread.run(job);
    } finally {
      this.busy.delete(thread);
      if (thread.usable) this.rest(thread);
      this.dispatch();
    }
  }

  private rest(thread: SandboxThread): void {
    this.idle.push(thread);
    clearTimeout(this.retiring);
    this.retiring = setTimeout(() => {
      for (const unused of this.idle.splice(0)) void unused.end();
    }, IDLE_LIFE);
  }
}
