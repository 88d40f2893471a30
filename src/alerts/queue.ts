/** Alerts waiting to be sent. Those on one subject merge while they wait, so none is lost to the rate limit. */

import { randomUUID } from 'node:crypto';
import type { Alert } from './alert.js';

export const MOST_SUBJECTS = 1000;
const OVERFLOW = 'alerts-dropped';

export interface QueuedAlert extends Alert {
  /** The same in each attempt, so that a receiver can tell a repeat. */
  id: string;
  time: number;
  /** How many alerts this one, the latest of them, stands for. */
  occurrences: number;
}

const overflow: Alert = {
  type: OVERFLOW,
  message: `More than ${MOST_SUBJECTS} alerts were waiting, so further ones were dropped. The history has every slot`,
  details: {},
};

export class AlertQueue {
  private readonly waiting = new Map<string, QueuedAlert>();
  private readonly quietUntil = new Map<string, number>();

  constructor(private readonly minInterval: number) {}

  get size(): number {
    return this.waiting.size;
  }

  add(subject: string, alert: Alert, time: number): void {
    const fits = this.waiting.has(subject) || this.waiting.size < MOST_SUBJECTS;
    const key = fits ? subject : OVERFLOW;
    const earlier = this.waiting.get(key);
    const occurrences = (earlier?.occurrences ?? 0) + 1;
    this.waiting.set(key, { id: earlier?.id ?? randomUUID(), time, ...(fits ? alert : overflow), occurrences });
  }

  /** The oldest alert whose subject is not in its quiet time, which now begins. */
  take(now: number): QueuedAlert | undefined {
    for (const [subject, until] of this.quietUntil) {
      if (until > now) break;
      this.quietUntil.delete(subject);
    }
    for (const [subject, alert] of this.waiting) {
      if (this.quietUntil.has(subject)) continue;
      this.waiting.delete(subject);
      this.quietUntil.set(subject, now + this.minInterval);
      return alert;
    }
    return undefined;
  }
}
