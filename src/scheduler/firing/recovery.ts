/** Takes up POLLED records whose lease has run out: their node died or froze, or their start is due for a retry. */

import { SECOND } from '../../common/clock.js';
import type { Claim } from '../model.js';
import type { Leases } from '../record-store.js';
import { briefly, type LaneParts, timeUntilWork, WHILE_LOCKED } from './lane.js';

const LARGEST_BATCH = 500;
/** After this long a start is retried by itself, so that one bad request cannot keep a whole batch failing. */
const RETRY_ALONE_AFTER = SECOND;

export class Recovery {
  constructor(private readonly parts: Omit<LaneParts, 'planner'> & { leases: Leases }) {}

  async turn(): Promise<number> {
    const { queue, leases, dispatcher, clock } = this.parts;
    const wait = await timeUntilWork(this.parts, await leases.nextExpiry(), SECOND);
    if (wait > 0) return wait;

    const now = clock.now();
    const lease = dispatcher.newLease();
    const { claims, orphans } = await leases.takeUp(now, lease, Math.min(LARGEST_BATCH, dispatcher.room()));
    for (const orphan of orphans) {
      await queue.dao.saveExecutionRecord({ ...orphan, state: 'FAILED', reason: 'Its start request cannot be read' });
    }
    const goesAlone = ({ retrySince = now }: Claim): boolean => now - retrySince >= RETRY_ALONE_AFTER;
    const batches = [claims.filter((claim) => !goesAlone(claim)), ...claims.filter(goesAlone).map((claim) => [claim])];
    await briefly(clock, Promise.all(batches.map((batch) => dispatcher.dispatch(batch, lease))));
    return claims.length + orphans.length > 0 ? 0 : WHILE_LOCKED;
  }
}
