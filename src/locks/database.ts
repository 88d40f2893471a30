/** A lock that is a row of Downbeat's own database. It keeps no session state, so it works behind PgBouncer. */

import { randomUUID } from 'node:crypto';
import type { Clock } from '../common/clock.js';
import type { Lease, LeaseStore, Lock } from './lock.js';

export class DatabaseLock implements Lock {
  constructor(
    private readonly store: LeaseStore,
    private readonly clock: Clock,
  ) {}

  async acquireLock(name: string, leaseTime: number): Promise<Lease | undefined> {
    const { store, clock } = this;
    const holder = randomUUID();
    if (!(await store.take(name, holder, clock.now(), clock.now() + leaseTime))) return undefined;
    return {
      renew: () => store.extend(name, holder, clock.now(), clock.now() + leaseTime),
      release: () => store.drop(name, holder),
    };
  }

  async close(): Promise<void> {}
}
