/** Prunes the run history: a schedule that has grown soon afterwards, and all of them in a regular sweep. */

import { type Clock, HOUR, MINUTE, SECOND } from '../../common/clock.js';
import type { TrustedTime } from '../../common/clock-guard.js';
import { take } from '../plan/upcoming.js';
import { restAfter } from './pace.js';
import type { HistoryKey } from './row.js';
import type { HistoryUpkeep } from './store.js';

const KEYS_AT_ONCE = 50;

export interface HistoryLimits {
  historyMaxAge: number;
  historyMaxRows: number;
  historyKeepLatest: number;
}

type Sweep = { kind: 'resting'; since: number } | { kind: 'walking'; after: HistoryKey | undefined };

const idOf = ({ orgId, scheduleName, incarnation }: HistoryKey): string => `${orgId}\n${scheduleName}\n${incarnation}`;

export class HistoryPruner {
  /** New rows since each schedule was last looked at. Each sweep starts the count again. */
  private readonly growth = new Map<string, number>();
  private readonly due = new Map<string, HistoryKey>();
  private sweep: Sweep = { kind: 'walking', after: undefined };
  /** The latest reading of the trusted time, which costs a write. */
  private trusted = { time: 0, readAt: Number.NEGATIVE_INFINITY };

  constructor(
    private readonly parts: { upkeep: HistoryUpkeep; clock: Clock; clockGuard: TrustedTime },
    private readonly limits: HistoryLimits,
    private readonly isClaimLoopBusy: () => boolean,
  ) {}

  /** A schedule may exceed its limit by a hundredth, so that a long history is not counted at every run. */
  noteGrowth({ orgId, scheduleName, incarnation }: HistoryKey): void {
    const key = { orgId, scheduleName, incarnation };
    const id = idOf(key);
    const rows = (this.growth.get(id) ?? 0) + 1;
    const isDue = rows >= Math.floor(this.limits.historyMaxRows / 100);
    this.growth.set(id, isDue ? 0 : rows);
    if (isDue) this.due.set(id, key);
  }

  async tick(): Promise<number> {
    if (this.isClaimLoopBusy()) return 100;
    const began = performance.now();
    if (this.due.size < KEYS_AT_ONCE) await this.sweepOn();
    if (this.due.size > 0) await this.pruneDue();
    return this.due.size > 0 || this.sweep.kind === 'walking' ? restAfter(began) : SECOND;
  }

  private async sweepOn(): Promise<void> {
    const now = this.parts.clock.now();
    if (this.sweep.kind === 'resting') {
      if (Math.abs(now - this.sweep.since) < Math.min(HOUR, this.limits.historyMaxAge / 10)) return;
      this.growth.clear();
    }
    const keys = await this.parts.upkeep.historiesAfter(this.sweep.kind === 'walking' ? this.sweep.after : undefined);
    for (const key of keys) this.due.set(idOf(key), key);
    this.sweep = keys.length > 0 ? { kind: 'walking', after: keys.at(-1) } : { kind: 'resting', since: now };
  }

  private async pruneDue(): Promise<void> {
    const { upkeep, clock, clockGuard } = this.parts;
    const { historyMaxAge, historyMaxRows: maxRows, historyKeepLatest: keepLatest } = this.limits;
    if (Math.abs(clock.now() - this.trusted.readAt) >= Math.min(MINUTE, historyMaxAge / 10)) {
      this.trusted = { time: await clockGuard.trustedNow(), readAt: clock.now() };
    }
    const keys = [...take(this.due.values(), KEYS_AT_ONCE)];
    const unfinished = await upkeep.prune(keys, { before: this.trusted.time - historyMaxAge, maxRows, keepLatest });
    for (const key of keys) this.due.delete(idOf(key));
    for (const key of unfinished) this.due.set(idOf(key), key);
  }
}
