/** Starts passes, on the cron and on request, one at a time and under the lock. A pass is skipped, never queued. */

import { MINUTE, SECOND } from '../common/clock.js';
import type { ClockGuard } from '../common/clock-guard.js';
import { Conflict, messageOf, Unavailable } from '../common/errors.js';
import type { Events } from '../common/events.js';
import { Loop, type Service } from '../common/lifecycle.js';
import type { Log } from '../common/log.js';
import { CLEANER_IS_PAUSED, type RestorePause } from '../common/restore-pause.js';
import { nextSlot, parseExpression, parseZone, previousSlot } from '../cron/index.js';
import type { Lease, Lock } from '../locks/lock.js';
import type { PassReport } from '../wire/retention.js';
import { passNotFound } from './confirmation.js';
import { LeaseKeeper } from './lease-keeper.js';
import { Pass, type PassContext } from './pass.js';
import { type PassRequest, preparePass } from './prepare-pass.js';
import { hasAutomaticPasses } from './settings.js';
import { Tally } from './tally.js';

export interface CleanerContext extends PassContext {
  lock: Lock;
  clockGuard: ClockGuard;
  restorePause: RestorePause;
  log: Log;
  events: Events;
}

export interface StartedPass {
  /** It goes on changing until the pass ends. */
  report: PassReport;
  /** Resolves when the report is final and the lock is free. Never rejects. */
  ended: Promise<void>;
}

interface OwnPass {
  report: PassReport;
  keeper: LeaseKeeper;
}

const LOCK_NAME = 'workflow-history-cleanup';
/** A holder renews every second, and gives up by itself when it cannot. One that is silent for this long is dead. */
const LONGEST_LEASE = 30 * SECOND;

export class WorkflowHistoryCleaner implements Service {
  readonly loop: Loop;
  private stopping = new AbortController();
  private current: Promise<void> | undefined;
  private latest: OwnPass | undefined;
  /** The lease of a pass that has ended, for as long as an outage keeps it from being released. */
  private unreleased: Lease | undefined;
  private seenUntil = 0;

  constructor(private readonly context: CleanerContext) {
    this.loop = new Loop({ name: 'cleaner', clock: context.clock, log: context.log, tick: () => this.followCron() });
  }

  async start(): Promise<void> {
    if (this.stopping.signal.aborted) this.stopping = new AbortController();
    this.seenUntil = this.context.clock.now();
    if (hasAutomaticPasses(this.context.settings)) await this.loop.start();
  }

  /** A pass under way ends after its current deletions. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await this.loop.stop();
    await this.current;
  }

  isCleaning(): boolean {
    return this.current !== undefined;
  }

  nextRunTime(): number | undefined {
    const { settings, clock } = this.context;
    if (!hasAutomaticPasses(settings)) return undefined;
    return nextSlot(parseExpression(settings.cron), parseZone(settings.zoneId), clock.now());
  }

  async startPass(request: PassRequest): Promise<StartedPass> {
    if (!request.dryRun && !this.context.settings.enabled) {
      throw new Conflict(
        'The cleaner is off, so only dry runs are allowed. Set conductor.workflow-history-cleanup.enabled=true to delete.',
      );
    }
    if (!request.dryRun && (await this.context.restorePause.isOn())) throw new Conflict(CLEANER_IS_PAUSED);
    // Whoever has read a final report may ask again at once, while its pass is still releasing the lock.
    if (this.latest?.report.endTime !== undefined) await this.current;
    if (this.stopping.signal.aborted) throw new Unavailable('The server is stopping');
    if (this.current) throw new Conflict('A pass is running already. Wait for it to end, or stop it');
    this.latest = undefined;
    const starting = this.begin(request);
    const free = (): void => {
      this.current = undefined;
    };
    const ended = starting.then((pass) => pass.ended).then(free, free);
    this.current = ended;
    return { report: (await starting).report, ended };
  }

  /** Waits for the end of a pass on this node. One on another node stops within about a second. */
  async stopPass(id: string, actor: string): Promise<PassReport> {
    const { passes } = this.context.stores;
    const reason = actor ? `Stopped by ${actor}` : 'Stopped on request';
    if (this.latest?.report.id === id) {
      this.latest.keeper.abort(reason);
      await this.current;
    } else await passes.requestStop(id, reason);
    const report = await passes.find(id);
    if (!report) throw passNotFound(id);
    return report;
  }

  /** Ends the reports of passes that have shown no sign of life since `savedBefore`. */
  async closeAbandonedPasses(savedBefore: number): Promise<void> {
    for (const report of await this.context.stores.passes.closeAbandoned(savedBefore)) this.announce(report);
  }

  /** Tries again to release a lease that would otherwise keep every node out until it ends. Never rejects. */
  async retryRelease(): Promise<void> {
    const { unreleased } = this;
    try {
      await unreleased?.release();
      if (this.unreleased === unreleased) this.unreleased = undefined;
    } catch (error) {
      this.context.log.debug({ reason: messageOf(error) }, "The cleaner's lock still cannot be released");
    }
  }

  /** Slots that passed while the node was down are not made up for: the next pass does their work. */
  private async followCron(): Promise<number> {
    const { settings, clock, stores, log } = this.context;
    const now = clock.now();
    const slot = previousSlot(parseExpression(settings.cron), parseZone(settings.zoneId), now);
    if (slot !== undefined && slot > this.seenUntil && (await stores.passes.claimSlot(slot))) {
      await this.startPass({ dryRun: false, trigger: 'cron', actor: '' }).catch((error: unknown) => {
        const level = error instanceof Conflict ? 'info' : 'error';
        log[level]({ slot, reason: messageOf(error) }, 'A cleaning pass was skipped');
      });
    }
    this.seenUntil = now;
    const next = nextSlot(parseExpression(settings.cron), parseZone(settings.zoneId), now);
    return Math.min((next ?? Number.POSITIVE_INFINITY) - clock.now(), MINUTE);
  }

  private async begin(request: PassRequest): Promise<StartedPass> {
    const { settings, lock, stores } = this.context;
    await this.retryRelease();
    const leaseTime = Math.min(settings.lockLeaseTime, LONGEST_LEASE);
    const lease = await lock.acquireLock(LOCK_NAME, leaseTime);
    if (!lease) throw lockIsHeld(leaseTime);
    try {
      await this.closeAbandonedPasses(Number.MAX_SAFE_INTEGER);
      const { start, allowance } = await preparePass(this.context, request);
      const tally = new Tally(start);
      const { report } = tally;
      await stores.passes.save(report);
      const keeper = new LeaseKeeper({
        lease,
        leaseTime,
        clock: this.context.clock,
        stopping: this.stopping.signal,
        saveReport: () => stores.passes.save(report),
        readStopReason: () => stores.passes.stopReason(report.id),
      });
      this.latest = { report, keeper };
      return { report, ended: this.carryOut(new Pass(this.context, tally, keeper, allowance), this.latest, lease) };
    } catch (error) {
      await this.release(lease);
      throw error;
    }
  }

  private async carryOut(pass: Pass, { report, keeper }: OwnPass, lease: Lease): Promise<void> {
    const { stores, clock, log } = this.context;
    const ending = await pass.run().then(
      () => endingOf(report, keeper.signal),
      (error: unknown) => ({ state: 'FAILED', error: messageOf(error) }),
    );
    await keeper.end();
    Object.assign(report, ending, { endTime: clock.now() });
    await stores.passes
      .save(report)
      .catch((error: unknown) => log.error({ err: error, report }, 'A report could not be saved'));
    await this.release(lease);
    this.announce(report);
  }

  private async release(lease: Lease): Promise<void> {
    await lease.release().catch((error: unknown) => {
      this.unreleased = lease;
      this.context.log.warn({ reason: messageOf(error) }, "The cleaner's lock could not be released yet");
    });
  }

  private announce({ id, state, dryRun, deleted, wouldDelete, kept, failed, capped, error }: PassReport): void {
    const succeeded = state === 'COMPLETED';
    const fields = { id, state, dryRun, deleted, wouldDelete, kept, failed, capped, error };
    this.context.log[succeeded ? 'info' : 'warn'](fields, 'A cleaning pass ended');
    this.context.events.emit('passEnded', { id, state, succeeded, dryRun, error });
  }
}

function lockIsHeld(leaseTime: number): Conflict {
  return new Conflict(
    "Another node holds the cleaner's lock. Wait for its pass to end, or stop that pass. " +
      `If the node has died, the lock is free within ${Math.ceil(leaseTime / SECOND)} s.`,
  );
}

function endingOf({ failed, leftInIndex }: PassReport, signal: AbortSignal): Pick<PassReport, 'state' | 'error'> {
  if (signal.aborted) return { state: 'STOPPED', error: String(signal.reason) };
  return { state: failed > 0 || leftInIndex ? 'PARTIAL' : 'COMPLETED' };
}
