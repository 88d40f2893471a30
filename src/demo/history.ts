/** Lives through the demo's past: families, every final status, and a few workflows that the cleaner must keep. */

import { z } from 'zod';
import { DAY, HOUR } from '../common/clock.js';
import type { DemoApi } from './api.js';
import type { PastClock } from './past-clock.js';
import { NIGHTLY_BILLING, saveSchedule } from './schedules.js';

export const HISTORY_DAYS = 120;
/** The scheduler itself starts the billing of the last few nights, so that its schedule has a history too. */
const SCHEDULED_NIGHTS = 7;
/** Further back, one day in this many is lived through; that keeps the start quick. */
const EARLIER_STRIDE = 3;
const BILLING_TIME = 2 * HOUR;

const records = z.array(z.object({ scheduledTime: z.number(), workflowStatus: z.string().optional() }));
const summary = z.object({ status: z.string() });

export class History {
  constructor(
    private readonly api: DemoApi,
    private readonly clock: PastClock,
    private readonly now: number,
  ) {}

  async liveThrough(): Promise<void> {
    for (let age = HISTORY_DAYS; age > SCHEDULED_NIGHTS; age -= EARLIER_STRIDE) await this.earlierDay(age);
    await saveSchedule(this.api, NIGHTLY_BILLING);
    for (let age = SCHEDULED_NIGHTS - 1; age >= 0; age--) await this.scheduledNight(age);
    await this.api.send('PUT', '/retention/rules', [
      { workflow: 'import_*', statuses: ['FAILED'], days: 90 },
      { workflow: 'approve_refund', days: 14, keepLatest: 3 },
    ]);
  }

  /** The billing slot that many days before the latest one. */
  private slotAt(age: number): number {
    return this.now - ((this.now - BILLING_TIME) % DAY) - age * DAY;
  }

  private async earlierDay(age: number): Promise<void> {
    const turn = (HISTORY_DAYS - age) / EARLIER_STRIDE;
    const input = { scheduledTime: this.slotAt(age) };
    this.clock.jumpTo(input.scheduledTime);
    const [billing] = await Promise.all([
      this.run('billing', input),
      this.run('import_prices', { delivered: turn % 3 !== 0 }),
    ]);
    if (turn === 2) await this.api.send('PUT', `/retention/holds/${billing}`, { reason: 'Under audit' });
    if (turn === 10) await this.api.start('close_quarter', input);
    if (turn % 4 === 1) await this.refunds();
  }

  /** One is withdrawn, and nobody answers the other. */
  private async refunds(): Promise<void> {
    const withdrawn = await this.api.start('approve_refund', { amount: 40 });
    const ignored = await this.api.start('approve_refund', { amount: 75 });
    await this.api.send('DELETE', `/workflow/${withdrawn}?reason=Withdrawn`);
    this.clock.jumpTo(this.clock.now() + HOUR + 1);
    await this.ended(ignored);
  }

  private async scheduledNight(age: number): Promise<void> {
    const slot = this.slotAt(age);
    this.clock.jumpTo(slot);
    await this.api.waitFor(`/scheduler/schedules/${NIGHTLY_BILLING.name}/executions?limit=1`, (reply) =>
      records
        .parse(reply)
        .some(({ scheduledTime, workflowStatus }) => scheduledTime === slot && workflowStatus === 'COMPLETED'),
    );
  }

  private async run(name: string, input: Record<string, unknown>): Promise<string> {
    const id = await this.api.start(name, input);
    await this.ended(id);
    return id;
  }

  private ended(id: string): Promise<void> {
    return this.api.waitFor(`/workflow/${id}/status`, (reply) => summary.parse(reply).status !== 'RUNNING');
  }
}
