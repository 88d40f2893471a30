/**
 * The life of a slot, from top to bottom: claim it, start its workflow, and settle its record. Slots that another loop
 * or a request has claimed join at `startAndSettle`.
 */

import { pacedBatchesOf } from '../../common/batches.js';
import { type Clock, SECOND } from '../../common/clock.js';
import { messageOf } from '../../common/errors.js';
import type { Events } from '../../common/events.js';
import type { Log } from '../../common/log.js';
import { type Claimed, keyOf } from '../model.js';
import { planDueSlots } from '../plan/due-slots.js';
import { limitsOnlyOverlap } from '../plan/policy.js';
import type { Committed, Planner } from '../planner.js';
import type { ClaimLimits, Leases, Settlement } from '../record-store.js';
import type { StartOutcome, WorkflowStarter } from '../workflow-starter.js';
import type { Capacity } from './capacity.js';
import { FlushBuffer } from './flush-buffer.js';
import { startOf } from './injected-inputs.js';
import { underLease } from './lease.js';
import { settlementOf } from './settlement.js';
import type { Signals } from './signals.js';

/** In a herd, starting the rest matters more than settling the first. The age stays well inside the lease. */
const UNSETTLED = { maxItems: 50_000, maxAge: 2 * SECOND };
/** Lets workers poll a herd's last tasks before settling takes up the database. */
const PAUSE_AFTER_HERD = 50;
/** Few, because the workers' polls for a herd's tasks wait between these transactions. */
const SETTLED_AT_ONCE = 500;
const NO_OUTCOME: StartOutcome = { kind: 'deferred', reason: 'The engine gave no outcome', inDoubt: true };

export interface SlotPathParts {
  planner: Planner;
  capacity: Capacity;
  starter: WorkflowStarter;
  leases: Leases;
  signals: Signals;
  clock: Clock;
  log: Log;
  events: Events;
  startRetryTime: number;
}

export class SlotPath {
  private readonly unsettled: FlushBuffer<Settlement>;
  private readonly underWay = new Set<Promise<void>>();

  constructor(private readonly parts: SlotPathParts) {
    const write = (settlements: readonly Settlement[]): Promise<void> => this.track(this.settle(settlements));
    this.unsettled = new FlushBuffer({ ...UNSETTLED, clock: parts.clock, write });
  }

  /** 1. One transaction moves the cursors of due schedules and writes POLLED records. Its result is how many it took. */
  claim(limits: ClaimLimits): Promise<Committed<number>> {
    const { planner, clock, signals } = this.parts;
    return planner.commit({
      purpose: 'firing',
      lock: (tx) => tx.lockDue('punctual', clock.now(), limits),
      async decide({ entries, unreadable }, context, tx) {
        const retrying = await tx.retrying(entries);
        const idle = await tx.idle(entries.filter(({ schedule }) => limitsOnlyOverlap(schedule.policy)));
        const plans = entries.map((entry) => {
          const key = keyOf(entry);
          return planDueSlots(entry, context, retrying.has(key) ? 'retrying' : idle.has(key) ? 'idle' : 'unknown');
        });
        signals.emit('claimPlanned');
        return { plans, result: entries.length + unreadable.length };
      },
    });
  }

  /** Never rejects. `later` lets the settling of successful starts wait in the buffer. The starts wait for `after`. */
  async startAndSettle(claimed: Claimed, settle: 'now' | 'later' = 'now', after?: Promise<unknown>): Promise<void> {
    if (claimed.claims.length === 0) return;
    const both = async (): Promise<void> => {
      const settlements = await this.parts.capacity.holding(claimed.claims, async () => {
        await after;
        return this.start(claimed);
      });
      await this.unsettled.add(settlements);
      if (settle === 'now' || settlements.some(({ state }) => state !== 'EXECUTED')) await this.unsettled.flush();
    };
    await this.track(both());
  }

  /** 2. Hands the claims to the engine, and decides from each outcome what becomes of the record. */
  private start(claimed: Claimed): Promise<Settlement[]> {
    const { starter, clock, log, startRetryTime } = this.parts;
    return underLease(this.parts, claimed, async (claims, startLog) => {
      let outcomes: StartOutcome[];
      try {
        outcomes = await starter.start(claims.map(startOf), startLog);
      } catch (error) {
        log.warn({ err: error, slots: claims.length }, 'Starting failed, and will be tried again');
        outcomes = claims.map(() => ({ kind: 'deferred', reason: messageOf(error), inDoubt: true }));
      }
      const now = clock.now();
      return claims.map((claim, index) =>
        settlementOf(claim, claimed.lease.holder, outcomes[index] ?? NO_OUTCOME, now, startRetryTime),
      );
    });
  }

  /** 3. Marks each record EXECUTED or FAILED, or leaves it POLLED for a retry, and writes its history row. */
  private async settle(settlements: readonly Settlement[]): Promise<void> {
    const { leases, signals, events, log } = this.parts;
    let failures = 0;
    for await (const batch of pacedBatchesOf(settlements, { rows: SETTLED_AT_ONCE })) {
      await leases.settle(batch);
      for (const settlement of batch) {
        const { claim, state } = settlement;
        if (state === 'POLLED') signals.emit('wake', 'recovery');
        else signals.emit('historyGrew', claim);
        if (state === 'EXECUTED') events.emit('slotStarted', { origin: claim.origin, lateness: settlement.lateness });
        if (state !== 'FAILED') continue;
        const { reason } = settlement;
        const { orgId, scheduleName, executionId, scheduledTime } = claim;
        events.emit('slotFailed', { orgId, scheduleName, executionId, scheduledTime, reason });
        if (++failures <= 10) log.warn({ schedule: scheduleName, executionId, reason }, 'A slot failed to start');
      }
    }
  }

  /** Resolves when some start or settling ends, or at once when none is under way. */
  async progress(): Promise<void> {
    if (this.underWay.size > 0) await Promise.race(this.underWay);
  }

  /** Waits for the starts that are under way now, and settles the buffered ones after a short pause. */
  async settleSoon(): Promise<void> {
    await Promise.all(this.underWay);
    await this.unsettled.flushAfter(PAUSE_AFTER_HERD);
  }

  /** Waits for the starts that are under way now, and settles them. */
  async drain(): Promise<void> {
    await Promise.all(this.underWay);
    await Promise.all([this.unsettled.flush(), ...this.underWay]);
  }

  private track(work: Promise<void>): Promise<void> {
    const tracked = work
      .catch((error: unknown) => this.parts.log.error({ err: error }, 'Some records stay POLLED, to be taken up again'))
      .finally(() => this.underWay.delete(tracked));
    this.underWay.add(tracked);
    return tracked;
  }
}
