/** Whether the attached server can be given work now: it may be down, or it may have asked us to wait. */

import { type Clock, MINUTE, SECOND } from '../common/clock.js';
import { backoff } from '../common/lifecycle.js';
import type { Log } from '../common/log.js';

/** A longer `Retry-After` is tried again after this, so that one wrong header cannot stop a day's schedules. */
const LONGEST_WAIT = 5 * MINUTE;
/** A wait that begins this long after the last one is logged, and its backoff starts again. */
const CALM = 10 * SECOND;
/** For clocks that differ between the nodes of a cluster. */
const CLOCK_MARGIN = 5 * MINUTE;

export class Availability {
  /** Why it is down; undefined while it is up. */
  outage: string | undefined = 'Conductor has not answered yet';
  /** No request is sent before this. */
  resumeAt = 0;
  /** How far the server's clock was ahead of ours at its last reply, to within a second or two. */
  clockOffset = 0;
  /** Called when a fault makes a probe worth sending at once. */
  onFault: () => void = () => {};
  private waitReason = '';
  private waitsInARow = 0;
  private upSince = 0;
  private earlierUptime = 0;

  constructor(
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** Why nothing may be sent now; undefined when it may. */
  obstacle(): string | undefined {
    return this.outage ?? (this.remainingWait() > 0 ? this.waitReason : undefined);
  }

  remainingWait(): number {
    return Math.max(this.resumeAt - this.clock.now(), 0);
  }

  /** A clock that stands still during outages. Only differences mean anything. */
  uptime(): number {
    return this.earlierUptime + (this.outage === undefined ? this.clock.now() - this.upSince : 0);
  }

  /** Whether it has been down, or out of this process's sight, at any moment after `time`. */
  wasAwaySince(time: number): boolean {
    return this.outage !== undefined || this.upSince > time;
  }

  /** What the server's clock may have read at this time of ours. */
  serverTimesAround(time: number): { from: number; before: number } {
    return {
      from: time + Math.min(this.clockOffset, 0) - CLOCK_MARGIN,
      before: time + Math.max(this.clockOffset, 0) + CLOCK_MARGIN,
    };
  }

  markUp(): void {
    if (this.outage === undefined) return;
    this.outage = undefined;
    this.upSince = this.clock.now();
  }

  markDown(reason: string): void {
    if (reason !== this.outage) this.log.warn({ reason }, 'Nothing is started until Conductor answers');
    this.earlierUptime = this.uptime();
    this.outage = reason;
  }

  /** Without a time from the server, waits that follow each other grow. Replies to requests sent together count once. */
  wait(reason: string, asked?: number): void {
    if (this.clock.now() > this.resumeAt + CALM) {
      this.waitsInARow = 0;
      this.log.warn({ reason }, 'Requests to Conductor are paused');
    }
    if (this.remainingWait() === 0) this.waitsInARow++;
    const wait = Math.min(asked || backoff(Math.max(this.waitsInARow, 1), 100, 5 * SECOND), LONGEST_WAIT);
    this.resumeAt = Math.max(this.resumeAt, this.clock.now() + wait);
    this.waitReason = reason;
  }

  /** A start went through, so the next wait starts short again. */
  served(): void {
    this.waitsInARow = 0;
  }
}
