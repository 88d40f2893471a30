/** A schedule's slots: those of any of its crons, inside its bounds. */

import {
  type DaylightSaving,
  type Expression,
  nextSlot,
  parseExpression,
  parseZone,
  previousSlot,
  type Zone,
} from '../../cron/index.js';
import type { Span, Timing } from '../model.js';

export interface ZonedCron {
  cronExpression: string;
  zoneId: string;
  cron: Expression;
  zone: Zone;
}

/** As in Conductor, `cronSchedules` replaces `cronExpression` rather than adding to it. */
export function cronsOf({ cronExpression = '', zoneId, cronSchedules }: Timing): ZonedCron[] {
  return (cronSchedules.length > 0 ? cronSchedules : [{ cronExpression, zoneId }]).map((given) => ({
    cronExpression: given.cronExpression,
    zoneId: given.zoneId,
    cron: parseExpression(given.cronExpression),
    zone: parseZone(given.zoneId),
  }));
}

export class Timetable {
  readonly crons: ZonedCron[];
  readonly rule: DaylightSaving;
  private readonly start: number;
  private readonly end: number;

  constructor(
    timing: Timing,
    private readonly gaps: readonly Span[] = [],
  ) {
    this.crons = cronsOf(timing);
    this.rule = timing.policy?.daylightSaving ?? 'wall-clock';
    this.start = timing.scheduleStartTime || 0;
    this.end = timing.scheduleEndTime || Number.POSITIVE_INFINITY;
  }

  next(after: number): number | undefined {
    const slot = this.nextUnbounded(Math.max(after, this.start - 1));
    if (slot === undefined || slot > this.end) return undefined;
    const gap = this.gapAt(slot);
    return gap ? this.next(gap.to) : slot;
  }

  previous(atOrBefore: number): number | undefined {
    const until = Math.min(atOrBefore, this.end);
    const slot = Math.max(...this.crons.map(({ cron, zone }) => previousSlot(cron, zone, until, this.rule) ?? -1));
    if (slot < this.start) return undefined;
    const gap = this.gapAt(slot);
    return gap ? this.previous(gap.from - 1) : slot;
  }

  nextUnbounded(after: number): number | undefined {
    let earliest: number | undefined;
    for (const { cron, zone } of this.crons) {
      const slot = nextSlot(cron, zone, after, this.rule);
      if (slot !== undefined && (earliest === undefined || slot < earliest)) earliest = slot;
    }
    return earliest;
  }

  /** Undefined when there are more than `limit`. */
  count({ from, to }: Span, limit: number): number | undefined {
    let count = 0;
    for (let slot = this.next(from - 1); slot !== undefined && slot <= to; slot = this.next(slot)) {
      if (++count > limit) return undefined;
    }
    return count;
  }

  /** The first cron that names the slot; for any other instant, the first of all. */
  cronAt(slot: number): ZonedCron {
    const names = ({ cron, zone }: ZonedCron): boolean => nextSlot(cron, zone, slot - 1, this.rule) === slot;
    const found = (this.crons.length > 1 && this.crons.find(names)) || this.crons[0];
    if (!found) throw new Error('A timetable has at least one cron');
    return found;
  }

  private gapAt(slot: number): Span | undefined {
    return this.gaps.find(({ from, to }) => from <= slot && slot <= to);
  }
}
