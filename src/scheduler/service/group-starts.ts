/** The minutes in which schedules with the same slots will start, each delayed by its own jitter. */

import { MINUTE } from '../../common/clock.js';
import type { TimingGroup } from '../catalog.js';
import type { Span } from '../model.js';
import type { Calendars } from '../plan/excluded-days.js';
import { jitterOffset } from '../plan/jitter.js';
import { Timetable } from '../plan/timetable.js';
import { upcomingSlots } from '../plan/upcoming.js';

/** Each of `names` starts once in that minute, for one slot. */
export interface Starts {
  minute: number;
  names: readonly string[];
}

const minuteOf = (time: number): number => time - (time % MINUTE);

export function* startsOf(group: TimingGroup, calendars: Calendars, jitterMaxMs: number, span: Span): Iterable<Starts> {
  const names = group.names.sort();
  const timetable = jitterMaxMs > 0 ? new Timetable(group.entry.schedule) : undefined;
  // Jitter ends before the next slot, so only one earlier slot can start inside the span.
  const first = Math.max(timetable?.previous(span.from) ?? span.from, span.from - jitterMaxMs);
  let spread: JitterSpread | undefined;
  for (const slot of upcomingSlots(group.entry, calendars, first - 1)) {
    if (slot > span.to) return;
    const gap = (timetable?.nextUnbounded(slot) ?? Number.POSITIVE_INFINITY) - slot;
    const latest = slot + Math.max(0, Math.min(gap, jitterMaxMs) - 1);
    const isInside = slot >= span.from && latest <= span.to;
    if (isInside && minuteOf(latest) === minuteOf(slot)) {
      yield { minute: minuteOf(slot), names };
      continue;
    }
    spread ??= new JitterSpread(names, jitterMaxMs);
    const byDelay = isInside ? spread.ofWholeSlot(slot, gap) : spread.within(slot, gap, span);
    for (const [delay, delayed] of byDelay) yield { minute: minuteOf(slot) + delay, names: delayed };
  }
}

/** Names by how long after the slot's own minute their minute begins. */
type ByDelay = Map<number, string[]>;

class JitterSpread {
  private readonly offsets: number[];
  private readonly known = new Map<string, ByDelay>();

  constructor(
    private readonly names: readonly string[],
    private readonly jitterMaxMs: number,
  ) {
    this.offsets = names.map((name) => jitterOffset(name, jitterMaxMs));
  }

  /** The same for all slots at the same second of the minute with the same gap, so a frequent schedule stays cheap. */
  ofWholeSlot(slot: number, gap: number): ByDelay {
    const key = `${slot % MINUTE} ${Math.min(gap, this.jitterMaxMs)}`;
    const byDelay = this.known.get(key) ?? this.within(slot, gap, { from: slot, to: Number.POSITIVE_INFINITY });
    this.known.set(key, byDelay);
    return byDelay;
  }

  within(slot: number, gap: number, { from, to }: Span): ByDelay {
    const byDelay: ByDelay = new Map();
    for (const [index, name] of this.names.entries()) {
      const start = slot + ((this.offsets[index] ?? 0) % gap);
      if (start < from || start > to) continue;
      const delay = minuteOf(start) - minuteOf(slot);
      const delayed = byDelay.get(delay);
      if (delayed) delayed.push(name);
      else byDelay.set(delay, [name]);
    }
    return byDelay;
  }
}
