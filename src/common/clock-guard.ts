/**
 * Keeps a clock that jumps ahead from deleting anything early. Whatever deletes or prunes by age takes its time from
 * here. A long outage looks the same as a jump, so each jump is trusted once Downbeat has run for `delay` after it.
 */

import { type Clock, DAY, HOUR, SECOND } from './clock.js';
import type { Events } from './events.js';
import type { HealthCheck, HealthReport } from './health.js';
import { Loop } from './lifecycle.js';
import type { Log } from './log.js';

const SMALLEST_JUMP = HOUR;
const CHECK_INTERVAL = 15 * SECOND;

export interface TrustedTime {
  /** The present, less every forward jump that is not yet trusted. Reads the database: never call it in a transaction. */
  trustedNow(): Promise<number>;
}

export interface ClockRecord {
  lastSeen: number;
  /** Those not yet trusted, oldest first. `age` is how long Downbeat has run since. */
  jumps: { size: number; age: number }[];
}

export interface ClockStore {
  /** Replaces the record atomically. `change` gets no record on a new database, and may be called again. */
  update(change: (stored: ClockRecord | undefined) => ClockRecord): Promise<ClockRecord>;
}

export interface ClockReading {
  now: number;
  trustedNow: number;
  /** Set while a jump is not yet trusted. */
  warning?: string;
}

/** A step back undoes the latest jumps, since it is probably their correction. */
export function observe({ lastSeen, jumps }: ClockRecord, now: number, delay: number): ClockRecord {
  const step = now - lastSeen;
  let next: ClockRecord['jumps'];
  if (step >= SMALLEST_JUMP) next = [...jumps, { size: step, age: 0 }];
  else if (step >= 0) next = jumps.map(({ size, age }) => ({ size, age: age + step }));
  else {
    let corrected = -step;
    next = jumps.toReversed().flatMap(({ size, age }) => {
      const left = size - corrected;
      corrected = Math.max(0, -left);
      return left >= SMALLEST_JUMP ? [{ size: left, age }] : [];
    });
    next.reverse();
  }
  return { lastSeen: now, jumps: next.filter(({ age }) => age < delay) };
}

function readingOf({ lastSeen, jumps }: ClockRecord, delay: number): ClockReading {
  const latest = jumps.at(-1);
  if (!latest) return { now: lastSeen, trustedNow: lastSeen };
  const total = jumps.reduce((sum, { size }) => sum + size, 0);
  const span = total < 2 * DAY ? `${Number((total / HOUR).toFixed(1))} h` : `${Math.round(total / DAY)} days`;
  const until = `${new Date(lastSeen + delay - latest.age).toISOString().slice(0, 16)}Z`;
  const warning =
    `The clock jumped ${span} ahead, or Downbeat was not running for that long. Automatic cleaning and pruning ` +
    `do not count that time until ${until} (downbeat.clock-jump-delay). If the clock is wrong, correct it before then.`;
  return { now: lastSeen, trustedNow: lastSeen - total, warning };
}

export class ClockGuard implements TrustedTime, HealthCheck {
  readonly name = 'clock';
  readonly loop: Loop;
  private warning: string | undefined;
  private hasRead = false;

  constructor(
    private readonly store: ClockStore,
    private readonly context: { delay: number; clock: Clock; log: Log; events: Events },
  ) {
    const { clock, log, events } = context;
    this.loop = new Loop({ name: 'clock-guard', clock, log, tick: () => this.read().then(() => CHECK_INTERVAL) });
    events.on('clockStepped', () => this.loop.wake());
  }

  async trustedNow(): Promise<number> {
    return (await this.read()).trustedNow;
  }

  async read(): Promise<ClockReading> {
    const { delay, clock, log, events } = this.context;
    let [step, wasAhead] = [0, false];
    const record = await this.store.update((stored) => {
      const now = clock.now();
      step = now - (stored?.lastSeen ?? now);
      wasAhead = Boolean(stored?.jumps.length);
      return observe(stored ?? { lastSeen: now, jumps: [] }, now, delay);
    });
    const reading = readingOf(record, delay);
    const acrossRestart = !this.hasRead;
    if (step >= SMALLEST_JUMP && reading.warning) log.warn({}, reading.warning);
    if (this.warning && !reading.warning) log.info({}, 'Automatic cleaning and pruning trust the clock again');
    [this.warning, this.hasRead] = [reading.warning, true];
    // `watchClock` reports the steps that happen while the process runs.
    if (acrossRestart && Math.abs(step) >= SMALLEST_JUMP) events.emit('clockStepped', { step, acrossRestart });
    if (wasAhead && step <= -SMALLEST_JUMP / 2) events.emit('clockCorrected');
    return reading;
  }

  /** The node stays healthy, because taking it out of service would not help. */
  health(): HealthReport {
    return { healthy: true, message: this.warning, details: { trusted: this.warning === undefined } };
  }
}
