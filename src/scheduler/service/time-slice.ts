/** Long counting for a request gives way to firing and to other requests. */

import { setImmediate as yieldToEventLoop } from 'node:timers/promises';

const LENGTH = 10;

export class TimeSlice {
  private end = performance.now() + LENGTH;

  get isOver(): boolean {
    return performance.now() > this.end;
  }

  async giveWay(): Promise<void> {
    await yieldToEventLoop();
    this.end = performance.now() + LENGTH;
  }
}
