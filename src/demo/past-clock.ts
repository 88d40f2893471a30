/** A clock that runs in the past and can jump ahead, so that the real engine can make months of history in moments. */

import { type Clock, systemClock } from '../common/clock.js';

export class PastClock implements Clock {
  private behind: number;
  private readonly sleepers = new Set<AbortController>();

  constructor(start: number) {
    this.behind = systemClock.now() - start;
  }

  now(): number {
    return systemClock.now() - this.behind;
  }

  /** Also ends at the next jump. */
  async sleep(ms: number, signal?: AbortSignal): Promise<void> {
    if (signal?.aborted) return;
    const sleeper = new AbortController();
    const wake = (): void => sleeper.abort();
    this.sleepers.add(sleeper);
    signal?.addEventListener('abort', wake);
    await systemClock.sleep(ms, sleeper.signal);
    signal?.removeEventListener('abort', wake);
    this.sleepers.delete(sleeper);
  }

  /** Never goes back, and never beyond the present. */
  jumpTo(time: number): void {
    this.behind = Math.max(0, Math.min(this.behind, systemClock.now() - time));
    for (const sleeper of this.sleepers) sleeper.abort();
  }
}
