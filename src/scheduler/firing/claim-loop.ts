/** Claims slots as they come due, in batches that grow while they come back full. */

import { once } from 'node:events';
import { MINUTE, SECOND } from '../../common/clock.js';
import { waitAtMost } from '../../common/lifecycle.js';
import type { WorkflowStarter } from '../workflow-starter.js';
import { briefly, LONGEST_SLEEP, type LoopParts, timeUntilWork, WHILE_LOCKED } from './loop-parts.js';
import type { Signals } from './signals.js';

const GROWTH = 15;
/** On SQLite a batch holds up requests, so none takes much more than 50 ms. */
const LARGEST_BATCH = 1000;
const LONGEST_START_DELAY = 50;

/** `busy` means that the last batch came back full, so more is probably due. */
type State = { kind: 'idle' } | { kind: 'busy'; batchSize: number };

export class ClaimLoop {
  private state: State = { kind: 'idle' };

  constructor(
    private readonly parts: LoopParts & { signals: Signals; starter: WorkflowStarter; isShared: boolean },
    private readonly options: { firstBatchSize: number; pollingInterval: number },
  ) {}

  get isBusy(): boolean {
    return this.state.kind === 'busy';
  }

  async tick(): Promise<number> {
    const { capacity, path, clock } = this.parts;
    const { firstBatchSize } = this.options;
    if (this.isBusy && capacity.room() === 0) await briefly(clock, path.progress());
    const wait = this.isBusy && capacity.room() > 0 ? 0 : await this.timeUntilDue();
    if (wait > 0) return this.becomeIdle(wait);

    const batchSize = this.state.kind === 'busy' ? this.state.batchSize : firstBatchSize;
    const limits = capacity.limits(batchSize);
    const { result: taken, claimed } = await path.claim(limits);
    const isFull = taken > 0 && taken >= limits.rows;
    // The starts go on while the next batch is claimed.
    void path.startAndSettle(claimed, isFull || this.isBusy ? 'later' : 'now', this.untilNextClaim(taken));
    if (!isFull) return this.becomeIdle(taken > 0 ? 0 : WHILE_LOCKED);
    this.state = { kind: 'busy', batchSize: Math.max(Math.min(batchSize * GROWTH, LARGEST_BATCH), firstBatchSize) };
    return 0;
  }

  /** A large batch starts while PostgreSQL writes the next claim. Otherwise each would wait while the other works. */
  private untilNextClaim(taken: number): Promise<unknown> | undefined {
    const { signals, clock, starter, isShared } = this.parts;
    // The engine does not yet count a delayed batch, so it must have room for both.
    if (!isShared || taken < LARGEST_BATCH || starter.capacity() < 2 * taken) return undefined;
    return waitAtMost(clock, LONGEST_START_DELAY, once(signals, 'claimPlanned'));
  }

  private async timeUntilDue(): Promise<number> {
    const { queue, clock } = this.parts;
    const nextTime = await queue.nextTime('punctual');
    const isQuiet = (nextTime ?? Infinity) > clock.now() + MINUTE && queue.hearsChanges();
    const interval = Math.max(this.options.pollingInterval, isQuiet ? SECOND : 0);
    return timeUntilWork(this.parts, nextTime, Math.min(interval, LONGEST_SLEEP));
  }

  private becomeIdle(sleep: number): number {
    if (this.isBusy) void this.parts.path.settleSoon();
    this.state = { kind: 'idle' };
    return sleep;
  }
}
