/**
 * Delivers one channel's messages from the outbox, at least once. Each channel has its own loop on every node, and a
 * lease lets one node send at a time, so the order and the rate limit hold for the whole installation.
 */

import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { type Clock, MINUTE, SECOND } from '../common/clock.js';
import { backoff, Loop, type Service } from '../common/lifecycle.js';
import type { Log } from '../common/log.js';
import type { Attempt } from './channels/channel.js';
import type { Channel } from './channels/configured.js';
import { REQUEST_TIMEOUT } from './channels/endpoint.js';
import type { ChannelState, DeliveryResult, Outbox } from './stores.js';

const LEASE = REQUEST_TIMEOUT + 5 * SECOND;
/** In case a notice from another node is lost. */
const IDLE_POLL = 5 * SECOND;
/** A message waits longer than its channel, so one that the receiver cannot process barely delays the others. */
const LONGEST_WAIT = { channel: 10 * SECOND, message: MINUTE };
const SUMMARY = { above: 5, mostMessages: 10_000, examples: 10, rest: 30 * SECOND };
/** Real time for requests under way to finish when the server stops. */
const GRACE = 2 * SECOND;

interface Sent {
  keys: number[];
  earlierAttempts: number;
  attempt: Attempt;
  rest: number;
}

function resultOf({ attempt, earlierAttempts }: Sent, now: number): DeliveryResult {
  if (attempt.outcome === 'delivered') return { state: 'delivered' };
  if (attempt.outcome === 'refused') return { state: 'failed', error: attempt.error };
  const retryAt = now + backoff(earlierAttempts + 1, SECOND, LONGEST_WAIT.message);
  return { state: 'pending', error: attempt.error, retryAt };
}

function stateAfter(before: ChannelState, sent: readonly Sent[], now: number): ChannelState {
  if (sent.length === 0) return before;
  const attempts = sent.map(({ attempt }) => attempt);
  const failures = attempts.filter((attempt) => attempt.outcome === 'failed');
  const failuresInARow = failures.length === attempts.length ? before.failuresInARow + 1 : 0;
  const rest = Math.max(
    failuresInARow > 0 ? backoff(failuresInARow, SECOND, LONGEST_WAIT.channel) : 0,
    sent.reduce((sum, { rest }) => sum + rest, 0),
    ...failures.map(({ retryAfter = 0 }) => retryAfter),
  );
  const error = attempts.find((attempt) => attempt.outcome !== 'delivered')?.error;
  return { busyUntil: rest > 0 ? now + rest : 0, failuresInARow, error };
}

export class ChannelDelivery implements Service {
  readonly loop: Loop;
  private readonly cutOff = new AbortController();

  constructor(
    private readonly channel: Channel,
    private readonly parts: { outbox: Outbox; clock: Clock; log: Log },
  ) {
    setMaxListeners(0, this.cutOff.signal);
    this.loop = new Loop({ ...parts, name: `alerts-${channel.name}`, tick: () => this.tick() });
  }

  start(): Promise<void> {
    return this.loop.start();
  }

  async stop(): Promise<void> {
    const timer = setTimeout(() => this.cutOff.abort(), GRACE);
    await this.loop.stop();
    clearTimeout(timer);
  }

  private async tick(): Promise<number> {
    const { outbox, clock } = this.parts;
    const { name } = this.channel;
    const now = clock.now();
    if ((await outbox.backlog(name, 1)).length === 0) return IDLE_POLL;
    if ((await outbox.ready(name, now, 1)).length === 0) return SECOND;
    const holder = randomUUID();
    const before = await outbox.lease(name, holder, now, now + LEASE);
    if (before.busyUntil > now) return Math.min(before.busyUntil - now, SECOND);

    const sent = (await this.sendSummary()) ?? (await this.sendEach());
    const after = stateAfter(before, sent, clock.now());
    const results = sent.map((one) => ({ keys: one.keys, result: resultOf(one, clock.now()) }));
    await outbox.release(name, holder, after, results);
    this.report(before, after, sent);
    return 0;
  }

  private async sendEach(): Promise<Sent[]> {
    const { name, sender } = this.channel;
    const ready = await this.parts.outbox.ready(name, this.parts.clock.now(), sender.atOnce);
    return Promise.all(
      ready.map(async ({ key, message, attempts }) => ({
        keys: [key],
        earlierAttempts: attempts,
        attempt: await sender.send(message, this.cutOff.signal),
        rest: sender.restAfter(message),
      })),
    );
  }

  private async sendSummary(): Promise<Sent[] | undefined> {
    const { outbox } = this.parts;
    const { name, sender } = this.channel;
    if (!sender.sendSummary) return undefined;
    const backlog = await outbox.backlog(name, SUMMARY.mostMessages);
    if (backlog.length <= SUMMARY.above) return undefined;

    const counts = new Map<string, number>();
    for (const { type } of backlog) counts.set(type, (counts.get(type) ?? 0) + 1);
    const keys = backlog.map(({ key }) => key);
    const first = await outbox.read(keys.slice(0, SUMMARY.examples));
    const attempt = await sender.sendSummary(
      { counts, examples: first.map(({ message }) => message) },
      this.cutOff.signal,
    );
    const rest = attempt.outcome === 'failed' ? 0 : SUMMARY.rest;
    return [{ keys, earlierAttempts: first[0]?.attempts ?? 0, attempt, rest }];
  }

  private report(before: ChannelState, after: ChannelState, sent: readonly Sent[]): void {
    const { log } = this.parts;
    const fields = { channel: this.channel.name, reason: after.error };
    const refused = sent.filter(({ attempt }) => attempt.outcome === 'refused').flatMap(({ keys }) => keys).length;
    if (refused > 0)
      log.error({ ...fields, messages: refused }, 'An alert channel refused messages. They are not sent again');
    else if (after.error && after.error !== before.error) log.warn(fields, 'An alert channel failed. Trying again');
    else if (before.error && !after.error) log.info(fields, 'An alert channel works again');
  }
}
