/** Sends alerts one at a time from a loop of its own. Raising one only queues it, so firing never waits. */

import { type Clock, HOUR, MINUTE, SECOND } from '../common/clock.js';
import { backoff, Loop, type Service } from '../common/lifecycle.js';
import type { Log } from '../common/log.js';
import type { Raise } from './alert.js';
import { AlertQueue, type QueuedAlert } from './queue.js';
import type { Deliver } from './webhook.js';

const RETRIED_FOR = HOUR;
/** Real time for what is due to go out when the server stops. */
const LAST_CALL = 2 * SECOND;

interface SenderOptions {
  deliver: Deliver;
  minInterval: number;
  clock: Clock;
  log: Log;
}

interface Attempt {
  alert: QueuedAlert;
  failures: number;
  notBefore: number;
  giveUpAt: number;
}

export class AlertSender implements Service {
  private readonly queue: AlertQueue;
  private readonly loop: Loop;
  private readonly cutOff = new AbortController();
  private inHand: Attempt | undefined;

  constructor(private readonly options: SenderOptions) {
    this.queue = new AlertQueue(options.minInterval);
    this.loop = new Loop({ name: 'alerts', clock: options.clock, log: options.log, turn: () => this.turn() });
  }

  readonly raise: Raise = (subject, alert) => {
    this.queue.add(subject, alert, this.options.clock.now());
    this.loop.wake();
  };

  get waiting(): number {
    return this.queue.size + (this.inHand ? 1 : 0);
  }

  start(): Promise<void> {
    return this.loop.start();
  }

  async stop(): Promise<void> {
    const timer = setTimeout(() => this.cutOff.abort(), LAST_CALL);
    await this.loop.stop();
    let pause = 0;
    while (pause === 0 && !this.cutOff.signal.aborted) pause = await this.turn();
    clearTimeout(timer);
    if (this.waiting > 0) this.options.log.warn({ alerts: this.waiting }, 'Stopped with alerts unsent');
  }

  private next(now: number): Attempt | undefined {
    const alert = this.queue.take(now);
    return alert && { alert, failures: 0, notBefore: now, giveUpAt: now + RETRIED_FOR };
  }

  private async turn(): Promise<number> {
    const { clock, deliver, log } = this.options;
    this.inHand ??= this.next(clock.now());
    const attempt = this.inHand;
    if (!attempt) return this.queue.size > 0 ? SECOND : MINUTE;
    const wait = attempt.notBefore - clock.now();
    if (wait > 0) return wait;

    const delivery = await deliver(attempt.alert, this.cutOff.signal);
    if (delivery.outcome === 'failed' && clock.now() < attempt.giveUpAt) {
      if (attempt.failures === 0) log.warn({ reason: delivery.reason }, 'The alerts webhook failed; trying again');
      attempt.notBefore = clock.now() + backoff(++attempt.failures, SECOND, MINUTE);
      return 0;
    }
    if (delivery.outcome !== 'delivered') {
      log.error({ reason: delivery.reason, alert: attempt.alert }, 'An alert was not delivered');
    }
    this.inHand = undefined;
    return 0;
  }
}
