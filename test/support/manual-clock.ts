/** A clock that moves only when told to. */

export class ManualClock {
  private time;
  private sleepers = new Set();

  constructor(start: string | number = '2027-01-04T00:00:00Z') {
    this.time = new Date(start).getTime();
  }

  now() {
    return this.time;
  }

  sleep(ms, signal) {
    if (ms <= 0 || signal?.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const sleeper = {
        until: this.time + ms,
        wake: () => {
          this.sleepers.delete(sleeper);
          signal?.removeEventListener('abort', sleeper.wake);
          resolve();
        },
      };
      this.sleepers.add(sleeper);
      signal?.addEventListener('abort', sleeper.wake);
    });
  }

  /** Jumps, forward or back, and wakes whoever is due. */
  set(time) {
    this.time = new Date(time).getTime();
    for (const sleeper of [...this.sleepers]) if (sleeper.until <= this.time) sleeper.wake();
  }

  advance(ms) {
    this.set(this.time + ms);
  }

  /** When the first sleeper is due. */
  nextWake() {
    return Math.min(...[...this.sleepers].map(({ until }) => until));
  }

  /** Ends every sleep without moving, as if each loop's polling interval had passed. */
  wakeAll() {
    for (const sleeper of [...this.sleepers]) sleeper.wake();
  }
}
