/** Keeps the record table short, by count and by age, in small steps that use a bounded share of the time. */

import { batchesOf, firstBatchOf } from '../../common/batches.js';
import { type Clock, DAY, MINUTE, SECOND } from '../../common/clock.js';
import type { TrustedTime } from '../../common/clock-guard.js';
import type { ScheduleKey } from '../model.js';
import { take } from '../plan/upcoming.js';
import type { Records } from '../record-store.js';
import { restAfter } from './pace.js';

const NAMES_AT_ONCE = 500;
/** The records that one step counts, and those that one statement ranks. */
const [COUNTED_AT_ONCE, RANKED_AT_ONCE] = [50_000, 10_000];
const KEYS_KEPT_FOR = DAY;

export interface RecordLimits {
  maxRecords: number;
  maxRecordThreshold: number;
  maxRecordAge: number;
}

export class RecordPruner {
  /** In the order in which they are looked at. */
  private readonly grown = new Set<string>();
  /** One walk over all names after start-up finds what a crash or a lowered limit left. Undefined once it is done. */
  private sweptTo: string | undefined = '';
  private agedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly parts: { records: Records; clock: Clock; clockGuard: TrustedTime },
    private readonly limits: RecordLimits,
    private readonly isClaimLoopBusy: () => boolean,
  ) {}

  noteGrowth({ scheduleName }: ScheduleKey): void {
    this.grown.add(scheduleName);
  }

  async tick(): Promise<number> {
    if (this.isClaimLoopBusy()) return 100;
    const began = performance.now();
    if (this.grown.size < NAMES_AT_ONCE) await this.sweep();
    await this.pruneByCount();
    const hasOld = await this.pruneByAge();
    return hasOld || this.grown.size > 0 || this.sweptTo !== undefined ? restAfter(began) : SECOND;
  }

  private async sweep(): Promise<void> {
    if (this.sweptTo === undefined) return;
    const names = await this.parts.records.namesAfter(this.sweptTo, 5000);
    for (const name of names) this.grown.add(name);
    this.sweptTo = names.at(-1);
  }

  private async pruneByCount(): Promise<void> {
    const { records } = this.parts;
    const { maxRecords, maxRecordThreshold } = this.limits;
    const threshold = Math.max(maxRecordThreshold, maxRecords);
    const names = firstBatchOf(take(this.grown, NAMES_AT_ONCE), { rows: COUNTED_AT_ONCE, rowsOf: () => threshold });
    if (names.length === 0) return;
    const counts = await records.counts(names, Math.max(threshold + 1, COUNTED_AT_ONCE / names.length));
    const rowsOf = (name: string): number => counts.get(name) ?? 0;
    const long = names.filter((name) => rowsOf(name) > threshold);
    const [cut = [], ...left] = batchesOf(long, { rows: RANKED_AT_ONCE, rowsOf });
    const more = cut.length > 0 && (await records.pruneByCount(cut, threshold, maxRecords));
    const staying = new Set(left.flat());
    for (const name of names) if (!staying.has(name)) this.grown.delete(name);
    if (more) for (const name of cut) this.grown.add(name);
  }

  /** Returns whether there is more. */
  private async pruneByAge(): Promise<boolean> {
    const { records, clock, clockGuard } = this.parts;
    const { maxRecordAge } = this.limits;
    if (Math.abs(clock.now() - this.agedAt) < Math.min(MINUTE, maxRecordAge / 10)) return false;
    const now = await clockGuard.trustedNow();
    if (await records.pruneByAge(now - maxRecordAge, now - KEYS_KEPT_FOR)) return true;
    this.agedAt = clock.now();
    return false;
  }
}
