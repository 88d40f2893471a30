/** How much more this node may claim, in slots and in bytes, given the starts that it has under way. */

import type { Claim } from '../model.js';
import type { ClaimLimits } from '../record-store.js';
import type { WorkflowStarter } from '../workflow-starter.js';

const MOST_SLOTS = 3000;
const MOST_BYTES = 32 * 2 ** 20;
/** Storing and starting this much holds the event loop for about a tenth of a second. */
const BYTES_IN_A_BATCH = 2 * 2 ** 20;

export class Capacity {
  private slots = 0;
  private bytes = 0;

  constructor(private readonly starter: Pick<WorkflowStarter, 'capacity'>) {}

  room(): number {
    return Math.max(0, Math.min(this.starter.capacity(), MOST_SLOTS - this.slots));
  }

  /** For the next batch, of at most `rows` rows. */
  limits(rows: number): ClaimLimits {
    const bytes = Math.max(0, Math.min(BYTES_IN_A_BATCH, MOST_BYTES - this.bytes));
    return { rows: Math.min(rows, this.room()), bytes };
  }

  /** Slow work takes no more once this is true, so that punctual slots always find room. */
  isHalfFull(): boolean {
    return this.slots >= this.room() || this.bytes >= MOST_BYTES / 2;
  }

  async holding<Result>(claims: readonly Claim[], work: () => Promise<Result>): Promise<Result> {
    const bytes = claims.reduce((sum, claim) => sum + claim.bytes, 0);
    this.slots += claims.length;
    this.bytes += bytes;
    try {
      return await work();
    } finally {
      this.slots -= claims.length;
      this.bytes -= bytes;
    }
  }
}
