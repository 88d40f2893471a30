/** Sends starts, a bounded number at a time, each recorded as being sent just before it leaves. */

import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import { SECOND } from '../common/clock.js';
import { messageOf } from '../common/errors.js';
import { waitAtMost } from '../common/lifecycle.js';
import type { SlotStart, StartOutcome } from '../scheduler/workflow-starter.js';
import { ConductorClient, type Server } from './client.js';
import type { SendingNotes } from './sending-notes.js';
import { startBody } from './start-body.js';
import { type StartVerdict, verdictOn } from './start-verdict.js';

/** A request whose start is unconfirmed. It may still be under way, and then has neither field. */
export interface Attempt {
  verdict?: StartVerdict;
  endedAt?: number;
}

export interface SenderOptions {
  concurrency: number;
  requestTimeout: number;
}

/** A reply that takes longer is awaited in the background, and collected when its record comes back. */
const PATIENCE = 2 * SECOND;
const HORIZON = 1.5 * SECOND;
const MOST_QUEUED = 2000;
const MOST_ATTEMPTS = 100_000;
const COME_BACK_AFTER = SECOND / 2;

export class Sender {
  private readonly client: ConductorClient;
  private readonly limit: LimitFunction;
  private readonly attempts = new LRUCache<string, Attempt>({ maxSize: MOST_ATTEMPTS, sizeCalculation: () => 1 });
  private underWay = 0;
  /** A moving average of how long a start counts against the concurrency limit. */
  private averageDuration = 100;

  constructor(
    private readonly server: Server,
    private readonly options: SenderOptions,
  ) {
    // The second half is for overdue requests, which no longer count against the limit.
    this.client = new ConductorClient(server, {
      connections: 2 * options.concurrency,
      timeout: options.requestTimeout,
    });
    this.limit = pLimit(options.concurrency);
  }

  /** How many more it could begin within the horizon, at its recent pace. */
  room(): number {
    if (this.obstacle() !== undefined) return 0;
    const { concurrency } = this.options;
    const soon = Math.min(Math.ceil((concurrency * HORIZON) / Math.max(this.averageDuration, 1)), MOST_QUEUED);
    return Math.max(Math.max(soon, concurrency) - this.limit.pendingCount, 0);
  }

  /** What this node knows of the request that was sent at `sentAt`. Another node may have sent a later one. */
  attemptOf(executionId: string, sentAt: number): Attempt | undefined {
    const attempt = this.attempts.get(executionId);
    return (attempt?.endedAt ?? sentAt) >= sentAt ? attempt : undefined;
  }

  /** Never throws. */
  send(start: SlotStart, notes: SendingNotes): Promise<StartOutcome> {
    return this.limit(async () => {
      const began = performance.now();
      const obstacle = this.obstacle();
      if (obstacle !== undefined) return this.outcomeOf({ kind: 'turned-away', reason: obstacle, everyStart: true });
      const outcome = await this.noteAndSend(start, notes);
      this.averageDuration += (performance.now() - began - this.averageDuration) / (2 * this.options.concurrency);
      return outcome;
    });
  }

  outcomeOf(verdict: StartVerdict): StartOutcome {
    if (verdict.kind === 'started' || verdict.kind === 'refused') return verdict;
    const { reason } = verdict;
    const { availability, clock } = this.server;
    const retryAt = Math.max(clock.now() + COME_BACK_AFTER, availability.resumeAt);
    if (verdict.kind === 'unconfirmed') return { kind: 'deferred', reason, retryAt, inDoubt: true };
    return verdict.everyStart ? { kind: 'deferred', reason, retryAt, outage: true } : { kind: 'deferred', reason };
  }

  private obstacle(): string | undefined {
    if (this.server.stopping.aborted) return 'Downbeat is stopping';
    if (this.underWay >= 2 * this.options.concurrency) return 'Too many starts are waiting for a reply from Conductor';
    return this.server.availability.obstacle();
  }

  private async noteAndSend(start: SlotStart, notes: SendingNotes): Promise<StartOutcome> {
    const { clock } = this.server;
    // Other nodes count on a request never leaving later than this, even from a node that was frozen meanwhile.
    const sendBy = clock.now() + this.options.requestTimeout;
    try {
      if (!(await notes.note(start.executionId))) {
        return { kind: 'deferred', reason: 'Another node has taken the start over', inDoubt: true };
      }
    } catch (error) {
      return { kind: 'deferred', reason: `The start could not be noted: ${messageOf(error)}` };
    }
    const attempt: Attempt = {};
    this.attempts.set(start.executionId, attempt);
    const sent = this.transmit(start, sendBy).then((verdict) => {
      Object.assign(attempt, { verdict, endedAt: clock.now() });
    });
    await waitAtMost(clock, PATIENCE, sent);
    const verdict = attempt.verdict ?? OVERDUE;
    if (verdict.kind !== 'unconfirmed') this.attempts.delete(start.executionId);
    return this.outcomeOf(verdict);
  }

  private async transmit(start: SlotStart, sendBy: number): Promise<StartVerdict> {
    const { availability, clock } = this.server;
    this.underWay++;
    const exchanged = await this.client.send({
      operation: 'start',
      method: 'POST',
      path: '/workflow',
      body: startBody(start),
      isStillWanted: () => clock.now() <= sendBy,
    });
    this.underWay--;
    const verdict = verdictOn(exchanged);
    const concernsAll = verdict.kind === 'turned-away' && verdict.everyStart;
    if (concernsAll && availability.obstacle() === undefined) availability.wait(verdict.reason);
    return verdict;
  }
}

export const OVERDUE: StartVerdict = { kind: 'unconfirmed', reason: 'Conductor has not answered the start yet' };
