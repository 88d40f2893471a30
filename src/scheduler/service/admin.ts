/** The switch for all firing, and the state of firing for health and metrics. */

import type { HealthCheck, HealthReport } from '../../common/health.js';
import type { Leases } from '../record-store.js';
import type { Context } from './context.js';

export interface FiringState {
  paused: boolean;
  oldestOverdueSlot: number | undefined;
  /** How late that slot is; 0 when there is none. */
  overdueMs: number;
  unreadableSchedules: number;
}

export class Admin implements HealthCheck {
  readonly name = 'scheduler';

  constructor(
    private readonly context: Context,
    private readonly leases: Leases,
  ) {}

  /** Holds on every node and across restarts. Afterwards the time counts as an outage. */
  async setFiringPaused(paused: boolean): Promise<void> {
    await this.context.queue.setFiringPaused(paused);
    await this.context.queue.announceChange();
  }

  /** Has stale POLLED records taken up now, and answers with the ids of all that are POLLED. */
  async requeue(): Promise<string[]> {
    const { dao, queue, org } = this.context;
    const pending = await dao.getPendingExecutionRecordIds(org.getOrgId());
    await this.leases.expire('retries');
    await queue.announceChange();
    return pending;
  }

  async state(): Promise<FiringState> {
    const { queue, clock } = this.context;
    const now = clock.now();
    const { oldestSlot, unreadable } = await queue.overdue(now);
    const overdue = { oldestOverdueSlot: oldestSlot, overdueMs: now - (oldestSlot ?? now) };
    return { paused: await queue.isFiringPaused(), ...overdue, unreadableSchedules: unreadable };
  }

  /** Lateness is shown but is no ill health: a restart or a turn out of the load balancer would not mend it. */
  async health(): Promise<HealthReport> {
    return { healthy: true, details: { enabled: this.context.enabled, ...(await this.state()) } };
  }
}
