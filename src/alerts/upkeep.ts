/** The work that time brings, on any node: reminders, delayed closing, clock jumps, and deleting old alerts. */

import { type Clock, DAY, MINUTE, SECOND } from '../common/clock.js';
import type { TrustedTime } from '../common/clock-guard.js';
import type { Log } from '../common/log.js';
import { problemOfClockStep } from './problems.js';
import type { AlertRecorder } from './recorder.js';
import type { AlertStore, Outbox } from './stores.js';

const BATCH = 200;
const RETRIED_FOR = DAY;
const PRUNE_EVERY = 10 * MINUTE;
/** In case a notice from another node is lost. */
const LONGEST_SLEEP = 10 * SECOND;

interface UpkeepParts {
  store: AlertStore;
  outbox: Outbox;
  recorder: AlertRecorder;
  clock: Clock;
  clockGuard: TrustedTime;
  log: Log;
  keep: number;
}

export class Upkeep {
  private prunedAt: number;
  private readonly clockSteps: number[] = [];

  /** Pruning waits at first, so that what was queued before a long stop is still tried. */
  constructor(private readonly parts: UpkeepParts) {
    this.prunedAt = parts.clock.now();
  }

  noteClockStep(step: number): void {
    this.clockSteps.push(step);
  }

  /** Answers with how long to sleep. */
  async tick(): Promise<number> {
    const { store, clock } = this.parts;
    await this.recordClockSteps();
    const wait = ((await store.nextDueTime()) ?? Number.POSITIVE_INFINITY) - clock.now();
    if (wait <= 0) await this.attendDueAlerts();
    else if (Math.abs(clock.now() - this.prunedAt) >= PRUNE_EVERY) await this.prune();
    else return Math.min(wait, LONGEST_SLEEP);
    return 0;
  }

  private async recordClockSteps(): Promise<void> {
    const { store, outbox, recorder } = this.parts;
    const steps = [...this.clockSteps];
    if (steps.length === 0) return;
    // Leases and retry times from before a step back would hold up every channel for the length of the step.
    if (steps.some((step) => step < 0)) await outbox.retryNow();
    await store.transaction((tx) => recorder.record(tx, { problems: steps.map(problemOfClockStep) }));
    this.clockSteps.splice(0, steps.length);
  }

  private attendDueAlerts(): Promise<void> {
    const { store, recorder } = this.parts;
    return store.transaction((tx) =>
      recorder.change(tx, [], async (plan) => {
        for (const alert of await tx.dueAlerts(plan.now, BATCH)) plan.attend(alert);
      }),
    );
  }

  private async prune(): Promise<void> {
    const { store, outbox, clock, clockGuard, log, keep } = this.parts;
    const startedAt = clock.now();
    const now = await clockGuard.trustedNow();
    const messages = await outbox.giveUp(now - RETRIED_FOR, 'not delivered within 24 hours');
    if (messages > 0)
      log.error({ messages }, 'Alert messages were not delivered within 24 hours. They are not sent again');
    else if (!(await store.prune(now - keep))) this.prunedAt = startedAt;
  }
}
