/** Keeps history short, by count and by age, in small steps that give way to punctual slots. */

import { type Clock, MINUTE, SECOND } from '../../common/clock.js';
import { giveWay } from '../../common/give-way.js';
import { keyOf, type ScheduleKey } from '../model.js';
import { take } from '../plan/upcoming.js';
import type { History } from '../record-store.js';

const NAMES_AT_ONCE = 250;
/** How far back a dependent can lag, in its upstream's runs. */
const RUNS_KEPT_FOR_DEPENDENTS = 10_000;

export interface PruningOptions {
  maxRecords: number;
  maxRecordThreshold: number;
  maxRecordAge: number;
}

export class Pruner {
  private readonly grown = new Set<string>();
  private readonly upstreams = new Map<string, ScheduleKey>();
  /** One walk over all names after start-up finds what a crash or a lowered limit left. Undefined once it is done. */
  private sweptTo: string | undefined = '';
  private agedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly history: History,
    private readonly clock: Clock,
    private readonly options: PruningOptions,
    private readonly isPunctualLaneBusy: () => boolean,
  ) {}

  noteSettled(scheduleName: string): void {
    this.grown.add(scheduleName);
  }

  noteRunKept({ orgId, scheduleName }: ScheduleKey): void {
    this.upstreams.set(keyOf({ orgId, scheduleName }), { orgId, scheduleName });
  }

  async turn(): Promise<number> {
    if (this.isPunctualLaneBusy()) return 100;
    await this.sweep();
    const names = [...this.grown];
    for (let from = 0; from < names.length; from += NAMES_AT_ONCE)
      await this.cut(names.slice(from, from + NAMES_AT_ONCE));
    return (await this.pruneByAge()) ? 20 : SECOND;
  }

  private async sweep(): Promise<void> {
    if (this.sweptTo === undefined) return;
    const names = await this.history.namesAfter(this.sweptTo, 20 * NAMES_AT_ONCE);
    for (const name of names) this.grown.add(name);
    this.sweptTo = names.at(-1);
  }

  private async cut(names: readonly string[]): Promise<void> {
    const { maxRecords, maxRecordThreshold } = this.options;
    for (const name of names) this.grown.delete(name);
    let more = true;
    try {
      more = await this.history.pruneByCount(names, Math.max(maxRecordThreshold, maxRecords), maxRecords);
    } finally {
      if (more) for (const name of names) this.grown.add(name);
    }
    await giveWay();
  }

  /** Says whether there is more. */
  private async pruneByAge(): Promise<boolean> {
    const now = this.clock.now();
    const { maxRecordAge } = this.options;
    if (Math.abs(now - this.agedAt) < Math.min(MINUTE, maxRecordAge / 10)) return false;
    if (await this.history.pruneByAge(now - maxRecordAge)) return true;
    for (const [key, upstream] of take(this.upstreams, 20)) {
      await this.history.pruneRuns(upstream, RUNS_KEPT_FOR_DEPENDENTS);
      this.upstreams.delete(key);
    }
    if (this.upstreams.size > 0) return true;
    this.agedAt = now;
    return false;
  }
}
