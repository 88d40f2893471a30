/** Counts finished workflows by age. A count that was slow to make is reused for longer, so that asking stays cheap. */

import { type Clock, DAY, MINUTE, systemClock } from '../common/clock.js';
import { waitAtMost } from '../common/lifecycle.js';
import type { Backlog } from '../wire/retention.js';
import type { IndexDAO } from './history.js';

const EDGES_IN_DAYS = [0, 1, 3, 7, 14, 30, 60, 90, 180, 365];
/** Counting takes at most this share of the time, however often it is asked for. */
const DUTY = 1 / 50;
/** A count that took less is made afresh each time. */
const CHEAP_MS = 50;
/** After this long, a caller gets the count before. */
const PATIENCE_MS = 250;
/** With no count before, a caller gets nothing after this long. */
const FIRST_PATIENCE_MS = 5000;

export class BacklogCounter {
  private last: { backlog: Backlog; cutOffDays: number; freshUntil: number } | undefined;
  private counting: { backlog: Promise<Backlog>; cutOffDays: number } | undefined;

  constructor(
    private readonly index: IndexDAO,
    private readonly clock: Clock,
  ) {}

  /** The next reading counts again. */
  expire(): void {
    if (this.last) this.last.freshUntil = 0;
  }

  async read(cutOffDays: number): Promise<Backlog | undefined> {
    const last = this.last?.cutOffDays === cutOffDays ? this.last : undefined;
    if (last && performance.now() < last.freshUntil) return last.backlog;
    if (this.counting?.cutOffDays !== cutOffDays) this.counting = { backlog: this.recount(cutOffDays), cutOffDays };
    const backlog = await waitAtMost(systemClock, last ? PATIENCE_MS : FIRST_PATIENCE_MS, this.counting.backlog);
    return backlog ?? last?.backlog;
  }

  private async recount(cutOffDays: number): Promise<Backlog> {
    const began = performance.now();
    try {
      const backlog = await this.count(cutOffDays);
      const cost = performance.now() - began;
      const freshFor = cost < CHEAP_MS ? 0 : Math.min(cost / DUTY, 5 * MINUTE);
      this.last = { backlog, cutOffDays, freshUntil: performance.now() + freshFor };
      return backlog;
    } finally {
      if (this.counting?.cutOffDays === cutOffDays) this.counting = undefined;
    }
  }

  private async count(cutOffDays: number): Promise<Backlog> {
    const countedAt = this.clock.now();
    const edges = [...new Set([...EDGES_IN_DAYS, cutOffDays])].sort((a, b) => a - b);
    const timeAt = (days: number): number => Math.max(0, countedAt + 1 - Math.round(days * DAY));
    const buckets: Backlog['buckets'] = [];
    let isLowerBound = false;
    for (const [place, fromDays] of edges.entries()) {
      const toDays = edges[place + 1];
      const window = { from: toDays === undefined ? 0 : timeAt(toDays), before: timeAt(fromDays) };
      const { count, atLeast } = await this.index.countFinished(window);
      isLowerBound ||= atLeast;
      buckets.push({ fromDays, toDays, count, pastCutOff: fromDays >= cutOffDays });
    }
    const sum = (some: Backlog['buckets']): number => some.reduce((total, { count }) => total + count, 0);
    const pastCutOff = sum(buckets.filter((one) => one.pastCutOff));
    return { countedAt, total: sum(buckets), pastCutOff, ...(isLowerBound && { atLeast: true }), buckets };
  }
}
