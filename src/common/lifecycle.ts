/** One way to start and stop. Stopping waits for work in hand, and is harmless when repeated or premature. */

import { type Clock, MINUTE, SECOND } from './clock.js';
import { messageOf } from './errors.js';
import { giveWay } from './give-way.js';
import type { HealthCheck, HealthReport } from './health.js';
import type { Log } from './log.js';

export interface Service {
  start(): Promise<void>;
  stop(): Promise<void>;
}

/** Doubles from `first` up to `longest`; `failures` counts from 1. */
export function backoff(failures: number, first: number, longest: number): number {
  return Math.min(first * 2 ** (failures - 1), longest);
}

/** The result of `work`, or undefined after `ms`. The work goes on either way. */
export function waitAtMost<Result>(clock: Clock, ms: number, work: Promise<Result>): Promise<Result | undefined> {
  const over = new AbortController();
  return Promise.race([work, clock.sleep(ms, over.signal).then(() => undefined)]).finally(() => over.abort());
}

export interface LoopOptions {
  name: string;
  clock: Clock;
  log: Log;
  /** One bounded piece of work. Returns the milliseconds to sleep before the next; 0 goes on at once. */
  tick(stopping: AbortSignal): Promise<number>;
  /** A tick that takes longer than this without calling `progressed` makes the loop unhealthy. */
  stuckAfter?: number;
}

const FAILURES_UNTIL_UNHEALTHY = 3;

/** Repeats a tick until stopped. A tick that throws is logged and tried again with backoff. */
export class Loop implements Service, HealthCheck {
  readonly name: string;
  private stopping = new AbortController();
  private running: Promise<void> | undefined;
  private sleeping: AbortController | undefined;
  private woken = false;
  private busySince: number | undefined;
  private failures = 0;
  private lastFailure = '';

  constructor(private readonly options: LoopOptions) {
    this.name = options.name;
  }

  async start(): Promise<void> {
    if (this.running) return;
    this.stopping = new AbortController();
    this.running = this.run(this.stopping.signal);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    this.sleeping?.abort();
    await this.running;
    this.running = undefined;
  }

  /** Cuts the sleep short, or skips the next one when a tick is under way. Backoff is not cut short. */
  wake(): void {
    this.woken = true;
    if (this.failures === 0) this.sleeping?.abort();
  }

  progressed(): void {
    if (this.busySince !== undefined) this.busySince = performance.now();
  }

  health(): HealthReport {
    const busyFor = this.busySince === undefined ? 0 : performance.now() - this.busySince;
    if (busyFor > (this.options.stuckAfter ?? MINUTE)) {
      return { healthy: false, stuck: true, message: `No progress for ${Math.round(busyFor / SECOND)} s` };
    }
    return this.failures < FAILURES_UNTIL_UNHEALTHY ? { healthy: true } : { healthy: false, message: this.lastFailure };
  }

  private async run(stopping: AbortSignal): Promise<void> {
    while (!stopping.aborted) {
      this.woken = false;
      const began = performance.now();
      const pause = await this.runTick(stopping);
      if (stopping.aborted) return;
      if (pause <= 0 || (this.woken && this.failures === 0)) {
        await giveWay(performance.now() - began);
      } else {
        this.sleeping = new AbortController();
        await this.options.clock.sleep(pause, this.sleeping.signal);
        this.sleeping = undefined;
      }
    }
  }

  private async runTick(stopping: AbortSignal): Promise<number> {
    const { log, tick } = this.options;
    this.busySince = performance.now();
    try {
      const pause = await tick(stopping);
      if (this.failures > 0) log.info({ loop: this.name, failures: this.failures }, 'Working again');
      this.failures = 0;
      return pause;
    } catch (error) {
      const failure = messageOf(error);
      if (this.failures === 0 || failure !== this.lastFailure) {
        log.error({ loop: this.name, err: error }, 'A tick failed and will be tried again');
      }
      this.lastFailure = failure;
      return backoff(++this.failures, 100, 2 * SECOND);
    } finally {
      this.busySince = undefined;
    }
  }
}
