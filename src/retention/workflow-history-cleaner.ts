/** Starts passes, on the cron and on request, one at a time and under the lock. A pass is skipped, never queued. */

import { randomUUID } from 'node:crypto';
import { MINUTE, SECOND } from '../common/clock.js';
import type { ClockGuard } from '../common/clock-guard.js';
import { Conflict, messageOf, Unavailable } from '../common/errors.js';
import type { Events } from '../common/events.js';
import { Loop, type Service } from '../common/lifecycle.js';
import type { Log } from '../common/log.js';
import { nextSlot, parseExpression, parseZone, previousSlot } from '../cron/index.js';
import type { Lease, Lock } from '../locks/lock.js';
import type { PassReport } from '../wire/retention.js';
import { LeaseKeeper } from './lease-keeper.js';
import { Pass, type PassContext } from './pass.js';
import { Rules } from './rules.js';
import { hasAutomaticPasses } from './settings.js';
import { Tally } from './tally.js';

export interface CleanerContext extends PassContext {
  lock: Lock;
  clockGuard: ClockGuard;
  log: Log;
  events: Events;
}

export type PassRequest = Pick<PassReport, 'dryRun' | 'trigger' | 'actor'>;

export interface StartedPass {
  /** It goes on changing until the pass ends. */
  report: PassReport;
  /** Resolves when the report is final and the lock is free. Never rejects. */
  ended: Promise<void>;
}

const LOCK_NAME = 'workflow-history-cleanup';

export class WorkflowHistoryCleaner implements Service {
  readonly loop: Loop;
  private stopping = new AbortController();
  private current: Promise<void> | undefined;
  private lastReport: PassReport | undefined;
  /** The lease of a pass that has ended, for as long as an outage keeps it from being released. */
  private spent: Lease | undefined;
  private seenUntil = 0;

  constructor(private readonly context: CleanerContext) {
    this.loop = new Loop({ name: 'cleaner', clock: context.clock, log: context.log, turn: () => this.followCron() });
  }

  async start(): Promise<void> {
    if (this.stopping.signal.aborted) this.stopping = new AbortController();
    this.seenUntil = this.context.clock.now();
    if (hasAutomaticPasses(this.context.settings)) await this.loop.start();
  }

  /** A pass under way ends after the deletions in hand. */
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
    // Whoever has read a final report may ask again at once, while its pass is still releasing the lock.
    if (this.lastReport?.endTime !== undefined) await this.current;
    if (this.stopping.signal.aborted) throw new Unavailable('The server is stopping');
    if (this.current) throw new Conflict('A pass is running already');
    this.lastReport = undefined;
    const starting = this.begin(request);
    const free = (): void => {
      this.current = undefined;
    };
    const ended = starting.then((pass) => pass.ended).then(free, free);
    this.current = ended;
    return { report: (await starting).report, ended };
  }

  /** Ends the reports of passes that have shown no sign of life since `savedBefore`. */
  async closeAbandonedPasses(savedBefore: number): Promise<void> {
    for (const report of await this.context.stores.passes.closeAbandoned(savedBefore)) this.announce(report);
  }

  /** Tries again to release a lease that would otherwise keep every node out until it ends. Never rejects. */
  async releaseSpentLease(): Promise<void> {
    const { spent } = this;
    try {
      await spent?.release();
      if (this.spent === spent) this.spent = undefined;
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
    const { settings, lock, stores, index } = this.context;
    await this.releaseSpentLease();
    const lease = await lock.acquireLock(LOCK_NAME, settings.lockLeaseTime);
    if (!lease) throw lockIsHeld(settings.lockLeaseTime);
    try {
      await this.closeAbandonedPasses(Number.MAX_SAFE_INTEGER);
      const time = await this.timeFor(request);
      const cutOff = new Rules(await stores.rules.read(), settings.retentionDays).cutOffAt(time.asOf ?? time.startTime);
      const unswept = `Workflows more than ${settings.catchUpDays} days past the cut-off, since sweep-older is off`;
      const outOfReach = [...index.outOfReach, ...(settings.sweepOlder ? [] : [unswept])];
      const tally = new Tally({ id: randomUUID(), ...request, ...time, cutOff, outOfReach });
      await stores.passes.save(tally.report);
      this.lastReport = tally.report;
      return { report: tally.report, ended: this.carryOut(tally, lease) };
    } catch (error) {
      await this.release(lease);
      throw error;
    }
  }

  /** Only a pass that somebody asked for goes by a clock that has just jumped. */
  private async timeFor({ trigger }: PassRequest): Promise<Pick<PassReport, 'startTime' | 'asOf' | 'warnings'>> {
    const { now, trustedNow, warning } = await this.context.clockGuard.read();
    if (warning === undefined) return { startTime: now };
    if (trigger === 'cron') return { startTime: now, asOf: trustedNow, warnings: [warning] };
    const manual = `This pass was started by hand, so it does count that time: it takes now to be ${new Date(now).toISOString()}.`;
    return { startTime: now, warnings: [`${warning} ${manual}`] };
  }

  private async carryOut(tally: Tally, lease: Lease): Promise<void> {
    const { settings, stores, clock, log } = this.context;
    const { report } = tally;
    const saveReport = (): Promise<void> => stores.passes.save(report);
    const stopping = this.stopping.signal;
    const keeper = new LeaseKeeper({ lease, leaseTime: settings.lockLeaseTime, clock, stopping, saveReport });
    const ending = await new Pass(this.context, tally, keeper).run().then(
      () => endingOf(report, keeper.signal),
      (error: unknown) => ({ state: 'FAILED', error: messageOf(error) }),
    );
    await keeper.end();
    Object.assign(report, ending, { endTime: clock.now() });
    await saveReport().catch((error: unknown) => log.error({ err: error, report }, 'A report could not be saved'));
    await this.release(lease);
    this.announce(report);
  }

  private async release(lease: Lease): Promise<void> {
    await lease.release().catch((error: unknown) => {
      this.spent = lease;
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
  const span = leaseTime < MINUTE ? `${leaseTime / SECOND} s` : `${Math.ceil(leaseTime / MINUTE)} min`;
  return new Conflict(
    "The cleaner's lock is held: another node is cleaning, or a node died while it was. " +
      `A dead node's lock can last the whole lock-lease-time (${span}), even if that node is restarted.`,
  );
}

function endingOf({ failed, leftInIndex }: PassReport, signal: AbortSignal): Pick<PassReport, 'state' | 'error'> {
  if (signal.aborted) return { state: 'STOPPED', error: String(signal.reason) };
  return { state: failed > 0 || leftInIndex ? 'PARTIAL' : 'COMPLETED' };
}
