/** Lets a request wait until a task is queued or a workflow changes. */

import type { Clock } from '../../common/clock.js';

export interface WaitLimit {
  timeout: number;
  /** Aborted when the client disconnects. */
  signal?: AbortSignal;
}

export class Waiters {
  private readonly waiting = new Map<string, Set<() => void>>();

  /** `interval` is the longest time between attempts, since notifications from other nodes may be lost. */
  constructor(
    private readonly clock: Clock,
    private readonly interval: number,
    private readonly stopping: AbortSignal,
  ) {
    stopping.addEventListener('abort', () => {
      for (const key of this.waiting.keys()) this.wake(key);
    });
  }

  wake(key: string): void {
    for (const wake of this.waiting.get(key) ?? []) wake();
  }

  /** Attempts at once, and again whenever `key` is woken, until there is a result or the time is up. */
  async until<Result>(
    key: string,
    { timeout, signal }: WaitLimit,
    attempt: () => Promise<Result | undefined>,
  ): Promise<Result | undefined> {
    const deadline = this.clock.now() + timeout;
    let isWoken = false;
    let sleeping: AbortController | undefined;
    const stopListening = this.listen(key, () => {
      isWoken = true;
      sleeping?.abort();
    });
    try {
      do {
        isWoken = false;
        const result = await attempt();
        const left = deadline - this.clock.now();
        if (result !== undefined || left <= 0 || this.stopping.aborted) return result;
        sleeping = new AbortController();
        if (!isWoken) await this.clock.sleep(Math.min(left, this.interval), sleeping.signal);
      } while ((isWoken || this.clock.now() < deadline) && !signal?.aborted && !this.stopping.aborted);
      return undefined;
    } finally {
      stopListening();
    }
  }

  private listen(key: string, wake: () => void): () => void {
    const listeners = this.waiting.get(key) ?? new Set();
    this.waiting.set(key, listeners.add(wake));
    return () => {
      listeners.delete(wake);
      if (listeners.size === 0) this.waiting.delete(key);
    };
  }
}
