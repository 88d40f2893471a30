/** Takes up POLLED records whose lease has run out: their node died or froze, or their start is due for a retry. */

import { SECOND } from '../../common/clock.js';
import type { Claim } from '../model.js';
import type { Leases } from '../record-store.js';
import { newLease } from './lease.js';
import { briefly, type LoopParts, timeUntilWork, WHILE_LOCKED } from './loop-parts.js';

const LARGEST_BATCH = 500;
/**
 * After this long a start is retried by itself, so that one bad request cannot keep a whole batch failing. The batch
 * cannot simply be split and tried again at once: a start that throws may have arrived.
 */
const RETRY_ALONE_AFTER = SECOND;

export class RecoveryLoop {
  constructor(private readonly parts: LoopParts & { leases: Leases }) {}

  async tick(): Promise<number> {
    const { leases, capacity, path, clock } = this.parts;
    const wait = await timeUntilWork(this.parts, await leases.nextExpiry(), SECOND);
    if (wait > 0) return wait;

    const [now, lease] = [clock.now(), newLease(clock)];
    const { claims, orphans } = await leases.takeUp(now, lease, capacity.limits(LARGEST_BATCH));
    const failure = { holder: lease.holder, state: 'FAILED', reason: 'Its start request cannot be read' } as const;
    if (orphans.length > 0) await leases.settle(orphans.map((claim) => ({ claim, ...failure })));
    const goesAlone = ({ retrySince = now }: Claim): boolean => now - retrySince >= RETRY_ALONE_AFTER;
    const batches = [claims.filter((claim) => !goesAlone(claim)), ...claims.filter(goesAlone).map((claim) => [claim])];
    await briefly(clock, Promise.all(batches.map((batch) => path.startAndSettle({ claims: batch, lease }))));
    return claims.length + orphans.length > 0 ? 0 : WHILE_LOCKED;
  }
}
