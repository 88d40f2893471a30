/** Keeps a pass's lease and stored report fresh, and aborts the pass when asked to, or when the lease may be lost. */

import { type Clock, SECOND } from '../common/clock.js';
import { messageOf } from '../common/errors.js';
import type { Lease } from '../locks/lock.js';

export interface LeaseKeeperOptions {
  lease: Lease;
  leaseTime: number;
  clock: Clock;
  stopping: AbortSignal;
  saveReport(): Promise<void>;
  /** Set once somebody has asked, on any node, for the pass to stop. */
  readStopReason(): Promise<string | undefined>;
}

const LOCK_LOST = 'The lock was lost';

export class LeaseKeeper {
  private readonly aborter = new AbortController();
  /** Its reason is a sentence. */
  readonly signal: AbortSignal = this.aborter.signal;
  private readonly ended = new AbortController();
  private readonly renewing: Promise<void>;
  private trustedUntil: number;

  constructor(private readonly options: LeaseKeeperOptions) {
    const stop = (): void => this.aborter.abort('The server was stopping');
    if (options.stopping.aborted) stop();
    options.stopping.addEventListener('abort', stop, { signal: this.ended.signal });
    this.trustedUntil = options.clock.now() + options.leaseTime;
    this.renewing = this.renewPeriodically();
  }

  /** For between batches. Throws when the report cannot be saved. */
  async checkIn(): Promise<void> {
    await this.renew();
    const reason = await this.options.readStopReason();
    if (reason !== undefined) this.abort(reason);
    await this.options.saveReport();
  }

  /** Costs nothing, and catches a process that was frozen past its lease before the next renewal can. */
  checkLease(): void {
    if (this.options.clock.now() >= this.trustedUntil) this.aborter.abort(LOCK_LOST);
  }

  abort(reason: string): void {
    this.aborter.abort(reason);
  }

  async end(): Promise<void> {
    this.ended.abort();
    await this.renewing;
  }

  private async renew(): Promise<void> {
    const { lease, leaseTime, clock } = this.options;
    const askedAt = clock.now();
    try {
      if (await lease.renew()) this.trustedUntil = Math.max(this.trustedUntil, askedAt + leaseTime);
      else this.aborter.abort(LOCK_LOST);
    } catch (error) {
      this.aborter.abort(`The lock could not be renewed: ${messageOf(error)}`);
    }
  }

  /** A batch or a pause may outlast the lease, so it is renewed by time as well. */
  private async renewPeriodically(): Promise<void> {
    const { clock, leaseTime } = this.options;
    for (;;) {
      await clock.sleep(Math.min(leaseTime / 4, SECOND), this.ended.signal);
      if (this.ended.signal.aborted) return;
      // If the report still cannot be saved at the next batch, the pass fails there.
      await this.checkIn().catch(() => {});
    }
  }
}
