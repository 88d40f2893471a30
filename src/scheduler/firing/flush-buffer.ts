/** Collects items, and writes them together once there are enough of them or the oldest has waited long enough. */

import type { Clock } from '../../common/clock.js';

export interface FlushOptions<Item> {
  maxItems: number;
  maxAge: number;
  clock: Clock;
  /** Must not reject. */
  write(items: readonly Item[]): Promise<void>;
}

export class FlushBuffer<Item> {
  private items: Item[] = [];
  private timer: AbortController | undefined;

  constructor(private readonly options: FlushOptions<Item>) {}

  /** Waits for the write only if these items fill the buffer. */
  async add(items: readonly Item[]): Promise<void> {
    this.items = this.items.concat(items);
    if (this.items.length >= this.options.maxItems) await this.flush();
    else if (!this.timer) void this.flushAfter(this.options.maxAge);
  }

  async flush(): Promise<void> {
    const { items } = this;
    this.timer?.abort();
    [this.items, this.timer] = [[], undefined];
    if (items.length > 0) await this.options.write(items);
  }

  /** Replaces the wait that is under way. */
  async flushAfter(delay: number): Promise<void> {
    if (this.items.length === 0) return;
    const timer = new AbortController();
    this.timer?.abort();
    this.timer = timer;
    await this.options.clock.sleep(delay, timer.signal);
    if (!timer.signal.aborted) await this.flush();
  }
}
