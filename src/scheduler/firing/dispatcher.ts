/**
 * Starts claimed slots and settles their records.
 *
 * A POLLED record is leased to the batch that claimed it, and the lease is renewed while the start is under way. If
 * anything goes wrong, here or with the whole node, the lease runs out and recovery starts the record again. That is
 * safe because a start carries the record's id.
 */

import { randomUUID } from 'node:crypto';
import { type Clock, SECOND } from '../../common/clock.js';
import { messageOf } from '../../common/errors.js';
import type { Events } from '../../common/events.js';
import { giveWay } from '../../common/give-way.js';
import type { Log } from '../../common/log.js';
import type { Claim, Lease } from '../model.js';
import type { Leases, Settlement } from '../record-store.js';
import type { StartLedger, StartOutcome, WorkflowStarter } from '../workflow-starter.js';
import { startOf } from './injected-inputs.js';
import { settlementOf } from './settlement.js';

export const LEASE_TIME = 6 * SECOND;
const RENEW_AFTER = 2 * SECOND;
const MOST_IN_FLIGHT = 3000;
/** During a herd, starting the rest matters more than settling the first. */
const LONGEST_SETTLING_DELAY = 2 * SECOND;
const SETTLED_AT_ONCE = 2000;

export interface DispatcherParts {
  leases: Leases;
  starter: WorkflowStarter;
  clock: Clock;
  log: Log;
  events: Events;
  startRetryTime: number;
  /** Called with each batch of settlements once it is stored. */
  onSettled(settlements: readonly Settlement[]): void;
}

export class Dispatcher {
  private readonly batches = new Set<Promise<unknown>>();
  private inFlight = 0;
  private inHerd = false;
  private unsettled: Settlement[] = [];

  constructor(private readonly parts: DispatcherParts) {}

  newLease(holder = randomUUID().slice(0, 8)): Lease {
    return { holder, until: this.parts.clock.now() + LEASE_TIME };
  }

  /** How many more slots may be claimed now. */
  room(): number {
    return Math.max(0, Math.min(this.parts.starter.capacity(), MOST_IN_FLIGHT - this.inFlight));
  }

  /** Slow work takes no more once this is true, so that punctual slots always find room. */
  isHalfFull(): boolean {
    return this.inFlight >= this.room();
  }

  /** Never rejects. `moreToClaim` puts settling off for a moment, until the herd has started. */
  dispatch(claims: readonly Claim[], lease: Lease, moreToClaim = false): Promise<void> {
    if (claims.length === 0) return Promise.resolve();
    this.inHerd ||= moreToClaim;
    this.inFlight += claims.length;
    return this.track(
      this.startAll(claims, { ...lease })
        .finally(() => {
          this.inFlight -= claims.length;
        })
        .then(() => (moreToClaim ? this.settleAfterHerd() : this.settle())),
    );
  }

  endHerd(): void {
    this.inHerd = false;
    void this.settleAfterHerd();
  }

  /** Resolves when some batch ends, or at once when none is under way. */
  async progress(): Promise<void> {
    if (this.batches.size > 0) await Promise.race(this.batches);
  }

  async drain(): Promise<void> {
    while (this.batches.size > 0 || this.unsettled.length > 0) await Promise.all([...this.batches, this.settle()]);
  }

  private async settleAfterHerd(): Promise<void> {
    if ((!this.inHerd && this.inFlight === 0) || this.isSettlingUrgent()) await this.settle();
  }

  private settle(): Promise<void> {
    const settlements = this.unsettled;
    this.unsettled = [];
    return settlements.length === 0 ? Promise.resolve() : this.track(this.store(settlements));
  }

  private track(work: Promise<void>): Promise<void> {
    const tracked = work
      .catch((error: unknown) => this.parts.log.error({ err: error }, 'Some records stay POLLED, to be taken up again'))
      .finally(() => this.batches.delete(tracked));
    this.batches.add(tracked);
    return tracked;
  }

  private isSettlingUrgent(): boolean {
    const oldest = this.unsettled[0]?.claim.executionTime ?? Number.POSITIVE_INFINITY;
    const isOld = this.parts.clock.now() - oldest > LONGEST_SETTLING_DELAY;
    return isOld || this.unsettled.some(({ state }) => state !== 'EXECUTED');
  }

  private async startAll(claimed: readonly Claim[], lease: Lease): Promise<void> {
    const { clock, events, startRetryTime } = this.parts;
    const claims =
      lease.until - clock.now() > LEASE_TIME - RENEW_AFTER ? claimed : await this.stillHeld(claimed, lease);
    const done = new AbortController();
    const renewing = this.keepLease(claims, lease, done.signal);
    const outcomes = await this.outcomesOf(claims, lease);
    done.abort();
    await renewing;

    const now = clock.now();
    claims.forEach((claim, index) => {
      const outcome = outcomes[index] ?? { kind: 'deferred', reason: 'The engine gave no outcome', inDoubt: true };
      if (outcome.kind === 'started')
        events.emit('slotStarted', { origin: claim.origin, lateness: now - claim.dueTime });
      this.unsettled.push(settlementOf(claim, lease.holder, outcome, now, startRetryTime));
    });
  }

  private async outcomesOf(claims: readonly Claim[], lease: Lease): Promise<StartOutcome[]> {
    const { leases, starter, clock, log } = this.parts;
    const ledger: StartLedger = {
      confirmLease: () => {
        if (clock.now() >= lease.until) throw new Error('The lease ran out before the start');
      },
      noteSending: (ids) => {
        const sending = claims.filter(({ executionId }) => ids.includes(executionId));
        return leases.renew(sending, this.newLease(lease.holder), clock.now());
      },
      knownRunIds: () => leases.latestWorkflowIds(10),
    };
    try {
      return await starter.start(claims.map(startOf), ledger);
    } catch (error) {
      log.warn({ err: error, slots: claims.length }, 'Starting failed, and will be tried again');
      return claims.map(() => ({ kind: 'deferred', reason: messageOf(error), inDoubt: true }));
    }
  }

  /** Renews the lease. It counts as extended only if it still covers every claim that is then started. */
  private async stillHeld(claims: readonly Claim[], lease: Lease, isUnderWay = false): Promise<Claim[]> {
    const renewed = this.newLease(lease.holder);
    const held = await this.parts.leases.renew(claims, renewed);
    if (!isUnderWay || held.size === claims.length) lease.until = renewed.until;
    return claims.filter(({ executionId }) => held.has(executionId));
  }

  private async keepLease(claims: readonly Claim[], lease: Lease, done: AbortSignal): Promise<void> {
    const { clock, log } = this.parts;
    for (await clock.sleep(RENEW_AFTER, done); !done.aborted; await clock.sleep(RENEW_AFTER, done)) {
      // Outcomes that are waiting for this slow batch have leases too.
      void this.settle();
      await this.stillHeld(claims, lease, true).catch((error: unknown) =>
        log.warn({ err: error }, 'A lease was not renewed'),
      );
    }
  }

  private async store(settlements: readonly Settlement[]): Promise<void> {
    for (let from = 0; from < settlements.length; from += SETTLED_AT_ONCE) {
      const batch = settlements.slice(from, from + SETTLED_AT_ONCE);
      await this.parts.leases.settle(batch);
      this.parts.onSettled(batch);
      await giveWay();
    }
  }
}
