/** Runs even while the cleaner is off: recovers after dead nodes, prunes reports and the audit, and frees space. */

import { DAY, SECOND } from '../common/clock.js';
import { Unavailable } from '../common/errors.js';
import { Loop } from '../common/lifecycle.js';
import type { CleanerContext, WorkflowHistoryCleaner } from './workflow-history-cleaner.js';

const INTERVAL = 15 * SECOND;
/** A running pass saves its report every second. */
const ABANDONED_AFTER = 30 * SECOND;
const REPORTS_KEPT = 1000;

export class Housekeeping {
  readonly loop: Loop;
  private spaceWasFreed = true;

  constructor(
    private readonly context: CleanerContext,
    private readonly cleaner: WorkflowHistoryCleaner,
  ) {
    const { clock, log, events } = context;
    this.loop = new Loop({ name: 'retention-housekeeping', clock, log, tick: (stopping) => this.tick(stopping) });
    events.on('workflowsDeleted', () => {
      this.spaceWasFreed = true;
    });
    events.on('passEnded', () => this.loop.wake());
  }

  private async tick(stopping: AbortSignal): Promise<number> {
    const { stores, clock } = this.context;
    await this.cleaner.retryRelease();
    await this.cleaner.closeAbandonedPasses(clock.now() - ABANDONED_AFTER);
    if ((await this.pruneAudit()) || (await this.reclaimSpace())) return 0;
    await stores.passes.keepLatest(REPORTS_KEPT);
    for (const by of ['request', 'erasure'] as const) await this.finishRequestedDeletes(by, stopping);
    return INTERVAL;
  }

  private async pruneAudit(): Promise<boolean> {
    const { settings, stores, clockGuard } = this.context;
    const days = settings.auditRetentionDays;
    const pruned = days > 0 && (await stores.audit.prune((await clockGuard.trustedNow()) - days * DAY));
    this.spaceWasFreed ||= pruned;
    return pruned;
  }

  /** Not during a pass, which would go on to delete the very pages that this moves. */
  private async reclaimSpace(): Promise<boolean> {
    if (!this.spaceWasFreed || this.cleaner.isCleaning()) return false;
    this.spaceWasFreed = false;
    const more = await this.context.stores.reclaimSpace();
    this.spaceWasFreed ||= more;
    return more;
  }

  private async finishRequestedDeletes(by: 'request' | 'erasure', stopping: AbortSignal): Promise<void> {
    const { remover, log } = this.context;
    try {
      for await (const { members, obstacle } of remover.finishInterrupted(by, stopping)) {
        const fields = { workflowId: members[0]?.workflowId, obstacle: obstacle?.message };
        log[obstacle ? 'warn' : 'info'](fields, 'A delete that was cut short was taken up again');
        this.loop.progressed();
      }
    } catch (error) {
      // The engine's own health check reports an outage.
      if (!(error instanceof Unavailable)) throw error;
    }
  }
}
