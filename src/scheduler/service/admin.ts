/** The switch for all firing, and the state of firing for health and metrics. */

import type { Caller } from '../../common/caller.js';
import { SECOND, systemClock } from '../../common/clock.js';
import type { HealthCheck, HealthReport } from '../../common/health.js';
import type { Leases } from '../record-store.js';
import type { Context } from './context.js';
import { skipSinceBackup } from './skip-since-backup.js';

const LONGEST_PAUSING = 5 * SECOND;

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

  /**
   * Holds on every node and across restarts. Afterwards the time counts as an outage. A pause returns once the slots
   * that were claimed before it have started, so that no start follows it, unless the engine takes too long.
   */
  async setFiringPaused(paused: boolean, caller: Caller = { actor: '' }): Promise<void> {
    await (paused ? this.moveSwitch(true, caller) : this.resumeFiring(caller));
  }

  /**
   * After a restore, the slots since the backup are first recorded as missed, unless `runMissed`. It then returns how
   * many schedules had such slots.
   */
  async resumeFiring(caller: Caller, runMissed = false): Promise<number | undefined> {
    const { queue, restorePause } = this.context;
    const skips = !runMissed && (await restorePause.isOn()) && (await queue.isFiringPaused());
    const affected = skips ? await skipSinceBackup(this.context) : undefined;
    await restorePause.end();
    await this.moveSwitch(false, caller);
    return affected;
  }

  private async moveSwitch(paused: boolean, caller: Caller): Promise<void> {
    const { queue, clock, restorePause } = this.context;
    // Version 0.1 resumes a restored database without removing the mark.
    if (paused && !(await queue.isFiringPaused())) await restorePause.end();
    const action = paused ? 'pause' : 'resume';
    await queue.setFiringPaused(paused, { time: clock.now(), caller, kind: 'scheduler', name: 'firing', action });
    await queue.announceChange();
    // The caller waits in real time, whatever the injected clock does.
    const giveUpAt = performance.now() + LONGEST_PAUSING;
    while (paused && performance.now() < giveUpAt && (await this.leases.hasStartsUnderWay(clock.now()))) {
      await systemClock.sleep(20);
    }
  }

  /** Has stale POLLED records taken up now, and returns the ids of all that are POLLED. */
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

  /** Lateness is reported, but is not unhealthy: neither a restart nor leaving the load balancer would fix it. */
  async health(): Promise<HealthReport> {
    return { healthy: true, details: { enabled: this.context.enabled, ...(await this.state()) } };
  }
}
