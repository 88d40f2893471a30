/** Claims slots as they come due, in batches that grow while they come back full. */

import { MINUTE, SECOND } from '../../common/clock.js';
import { briefly, type LoopParts, timeUntilWork, WHILE_LOCKED } from './loop-parts.js';

const GROWTH = 15;
/** On SQLite a batch holds up requests, so none takes much more than 50 ms. */
const LARGEST_BATCH = 1000;

/** `busy` means that the last batch came back full, so more is probably due. */
type State = { kind: 'idle' } | { kind: 'busy'; batchSize: number };

export class ClaimLoop {
  private state: State = { kind: 'idle' };

  constructor(
    private readonly parts: LoopParts,
    private readonly options: { firstBatchSize: number; pollingInterval: number },
  ) {}

  get isBusy(): boolean {
    return this.state.kind === 'busy';
  }

  async tick(): Promise<number> {
    const { queue, capacity, path, clock } = this.parts;
    const { firstBatchSize, pollingInterval } = this.options;
    if (this.isBusy && capacity.room() === 0) await briefly(clock, path.progress());
    const nextTime = await queue.nextTime('punctual');
    const isQuiet = (nextTime ?? Infinity) > clock.now() + MINUTE && queue.hearsChanges();
    const wait = await timeUntilWork(this.parts, nextTime, Math.max(pollingInterval, isQuiet ? SECOND : 0));
    if (wait > 0) return this.becomeIdle(wait);

    const batchSize = this.state.kind === 'busy' ? this.state.batchSize : firstBatchSize;
    const limits = capacity.limits(batchSize);
    const { result: taken, claimed } = await path.claim(limits);
    const isFull = taken > 0 && taken >= limits.rows;
    // The starts go on while the next batch is claimed.
    void path.startAndSettle(claimed, isFull ? 'later' : 'now');
    if (!isFull) return this.becomeIdle(taken > 0 ? 0 : WHILE_LOCKED);
    this.state = { kind: 'busy', batchSize: Math.max(Math.min(batchSize * GROWTH, LARGEST_BATCH), firstBatchSize) };
    return 0;
  }

  private becomeIdle(sleep: number): number {
    if (this.isBusy) void this.parts.path.drain();
    this.state = { kind: 'idle' };
    return sleep;
  }
}
