/** A lock within one process. */

import type { Clock } from '../common/clock.js';
import type { Lease, Lock } from './lock.js';

export class LocalLock implements Lock {
  private readonly terms = new Map<string, { until: number }>();

  constructor(private readonly clock: Clock) {}

  async acquireLock(name: string, leaseTime: number): Promise<Lease | undefined> {
    const { clock, terms } = this;
    if ((terms.get(name)?.until ?? 0) > clock.now()) return undefined;
    const term = { until: clock.now() + leaseTime };
    terms.set(name, term);
    return {
      async renew() {
        if (terms.get(name) !== term || term.until <= clock.now()) return false;
        term.until = clock.now() + leaseTime;
        return true;
      },
      async release() {
        if (terms.get(name) === term) terms.delete(name);
      },
    };
  }

  async close(): Promise<void> {}
}
