/** Counts of a schedule's outcomes and the durations of its runs, over a span and for each local day. */

import { localDate, startOfNextLocalDay, type Zone } from '../../cron/index.js';
import { noOutcomes, OUTCOMES, type OutcomeCounts, type ScheduleStats } from '../../wire/runs.js';
import type { Span } from '../model.js';
import type { Timetable } from '../plan/timetable.js';
import { outcomeOf } from './row.js';
import type { StatsRow } from './store.js';

/** The skipped slots that one request may count one by one. Beyond that, a skip is shared among its days by time. */
const COUNTING_BUDGET = 20_000;
/** Of a longer skip, only the last days are shown. */
const LONGEST_SKIP = 1000 * 86_400_000;

type Day = { counts: OutcomeCounts; durations: number[] };
type Stats = Omit<ScheduleStats, 'scheduleName' | 'zoneId' | 'lastSuccess'>;

/** `timetable` is undefined for a deleted schedule. */
export function statsOf(rows: readonly StatsRow[], span: Span, zone: Zone, timetable: Timetable | undefined): Stats {
  const days = new Map<string, Day>();
  let latest = { from: 0, to: -1, date: '' };
  const dayAt = (time: number): Day => {
    if (time < latest.from || time > latest.to) {
      latest = { from: time, to: startOfNextLocalDay(zone, time) - 1, date: localDate(zone, time) };
    }
    const day = days.get(latest.date) ?? { counts: noOutcomes(), durations: [] };
    days.set(latest.date, day);
    return day;
  };

  const counter = new SkipCounter(timetable);
  for (const row of rows) {
    const { slot, lastSlot = slot, startTime, endTime } = row;
    if (row.state === 'skipped') {
      const end = Math.min(lastSlot, span.to);
      for (let from = Math.max(slot, span.from, end - LONGEST_SKIP); from <= end; ) {
        const to = Math.min(end, startOfNextLocalDay(zone, from) - 1);
        const count = counter.within(row, { from, to });
        if (count > 0) dayAt(from).counts.skipped += count;
        from = to + 1;
      }
      continue;
    }
    const day = dayAt(slot);
    day.counts[outcomeOf(row)]++;
    if (row.state === 'completed' && startTime !== undefined && endTime !== undefined) {
      day.durations.push(endTime - startTime);
    }
  }
  return summarize(days);
}

function summarize(days: ReadonlyMap<string, Day>): Stats {
  const counts = noOutcomes();
  for (const day of days.values()) for (const outcome of OUTCOMES) counts[outcome] += day.counts[outcome];
  const durations = [...days.values()].flatMap((day) => day.durations);
  const ended = counts.completed + counts.failed + counts['timed-out'] + counts.terminated + counts['not-started'];
  return {
    counts,
    successRate: ended > 0 ? counts.completed / ended : undefined,
    medianDuration: percentile(durations, 0.5),
    p95Duration: percentile(durations, 0.95),
    days: [...days]
      .map(([date, day]) => ({ date, counts: day.counts, medianDuration: percentile(day.durations, 0.5) }))
      .sort((a, b) => a.date.localeCompare(b.date)),
  };
}

/** By the nearest rank, so it is always the duration of a real run. */
function percentile(values: readonly number[], share: number): number | undefined {
  return Float64Array.from(values).sort()[Math.ceil(share * values.length) - 1];
}

class SkipCounter {
  private budget = COUNTING_BUDGET;

  constructor(private readonly timetable: Timetable | undefined) {}

  /** How many of the row's slots lie in `part`. The parts of a counted row add up to its count. */
  within({ slot, lastSlot = slot, slotCount }: StatsRow, part: Span): number {
    if (part.from <= slot && lastSlot <= part.to && slotCount !== undefined) return slotCount;
    const { timetable } = this;
    const stillFits = timetable?.next(slot - 1) === slot && timetable.next(lastSlot - 1) === lastSlot;
    if (stillFits && this.budget > 0 && (slotCount ?? Infinity) <= COUNTING_BUDGET) {
      const count = timetable.count(part, COUNTING_BUDGET);
      this.budget -= count ?? COUNTING_BUDGET;
      if (count !== undefined) return count;
    }
    const second = timetable?.nextUnbounded(slot) ?? lastSlot;
    const step = Math.max(1, slotCount === undefined ? second - slot : (lastSlot - slot) / Math.max(1, slotCount - 1));
    const upTo = (time: number): number => (time < slot ? 0 : Math.floor((time - slot) / step + 1e-9) + 1);
    return upTo(part.to) - upTo(part.from - 1);
  }
}
