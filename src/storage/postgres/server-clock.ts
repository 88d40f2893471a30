/** The database server's time, carried forward between readings by a monotonic timer. It errs on the late side. */

import { type Clock, systemClock } from '../../common/clock.js';

/** Two sound clocks drift apart by less than 100 parts in a million. */
const SLOWEST_RATE = 1 - 1e-4;

export class ServerClock implements Clock {
  readonly sleep = systemClock.sleep;
  private anchor = { serverTime: 0, timer: 0 };

  constructor(private readonly timer: () => number = () => performance.now()) {}

  now(): number {
    return Math.floor(this.timeAt(this.timer()));
  }

  /** `read` asks the server, whose answer was true at some moment between the question and the reply. */
  async synchronise(read: () => Promise<number>): Promise<void> {
    const asked = this.timer();
    const serverTime = await read();
    const answered = this.timer();
    // A slow reply proves nothing against the present estimate, and must not set the clock back.
    const isRefuted = this.timeAt(answered) < serverTime || this.timeAt(asked) > serverTime;
    if (isRefuted) this.anchor = { serverTime, timer: answered };
  }

  private timeAt(timer: number): number {
    return this.anchor.serverTime + (timer - this.anchor.timer) * SLOWEST_RATE;
  }
}
