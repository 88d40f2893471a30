/** Hints between the parts of one node's scheduler, so that none has to call back into another. */

import { EventEmitter } from 'node:events';
import type { HistoryKey } from '../history/row.js';

export class Signals extends EventEmitter<{
  /** The loop may have work sooner than it expects. */
  wake: [loop: 'claim' | 'backlog' | 'admission' | 'recovery'];
  /** The schedule has one more history row, and may have to be pruned. */
  historyGrew: [HistoryKey];
  /** A claim has been decided, and is about to be written. */
  claimPlanned: [];
}> {}
