/** Slows repeated wrong secrets from one address. A right one waits its turn too, or its speed would give it away. */

import { LRUCache } from 'lru-cache';
import { MINUTE, SECOND } from '../../common/clock.js';
import { backoff } from '../../common/lifecycle.js';

const FREE_GUESSES = 5;
const FORGOTTEN_AFTER = 10 * MINUTE;

export class GuessThrottle {
  private readonly byAddress = new LRUCache<string, { guesses: number; nextTurn: number }>({ max: 10_000 });

  /** How long an attempt that arrives now must wait for its answer. */
  waitFor(address: string, now: number): number {
    const wait = (this.byAddress.get(address)?.nextTurn ?? now) - now;
    // No queue gets this long, so the clock has been set back.
    return wait > MINUTE ? 0 : Math.max(wait, 0);
  }

  noteWrongGuess(address: string, now: number): void {
    const earlier = this.byAddress.get(address);
    const guesses = earlier && now - earlier.nextTurn < FORGOTTEN_AFTER ? earlier.guesses + 1 : 1;
    const penalty = guesses < FREE_GUESSES ? 0 : backoff(guesses - FREE_GUESSES + 1, 250, 2 * SECOND);
    this.byAddress.set(address, { guesses, nextTurn: now + this.waitFor(address, now) + penalty });
  }
}
