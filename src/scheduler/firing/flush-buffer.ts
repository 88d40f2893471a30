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
  private timer: { endsAt: number; cancel: AbortController } | undefined;

  constructor(private readonly options: FlushOptions<Item>) {}

  /** Waits for the write only if these items fill the buffer. */
  async add(items: readonly Item[]): Promise<void> {
    this.items = this.items.concat(items);
    if (this.items.length >= this.options.maxItems) await this.flush();
    else void this.flushAfter(this.options.maxAge);
  }

  async flush(): Promise<void> {
    const { items } = this;
    this.timer?.cancel.abort();
    [this.items, this.timer] = [[], undefined];
    if (items.length > 0) await this.options.write(items);
  }

  /** Can bring the next write forward, but never puts it off. */
  async flushAfter(delay: number): Promise<void> {
    const { clock } = this.options;
    const endsAt = clock.now() + delay;
    if (this.items.length === 0 || (this.timer && this.timer.endsAt <= endsAt)) return;
    const cancel = new AbortController();
    this.timer?.cancel.abort();
    this.timer = { endsAt, cancel };
    await clock.sleep(delay, cancel.signal);
    if (!cancel.signal.aborted) await this.flush();
  }
}
