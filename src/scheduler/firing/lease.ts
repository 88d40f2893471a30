/**
 * A POLLED record is leased to the batch that claimed it, and the lease is renewed while the start is under way. If
 * anything goes wrong, in the batch or with the whole node, the lease runs out and recovery starts the record again.
 * That is safe because a start carries the record's id.
 */

import { randomUUID } from 'node:crypto';
import { type Clock, SECOND } from '../../common/clock.js';
import type { Log } from '../../common/log.js';
import type { Claim, Claimed, Lease } from '../model.js';
import type { Leases } from '../record-store.js';
import type { StartLedger } from '../workflow-starter.js';

const LEASE_TIME = 6 * SECOND;
const RENEW_AFTER = 2 * SECOND;

export function newLease(clock: Clock, holder = randomUUID().slice(0, 8)): Lease {
  return { holder, until: clock.now() + LEASE_TIME };
}

/** Runs `start` on the claims that this node still holds, and renews their lease until it ends. */
export async function underLease<Result>(
  { leases, clock, log }: { leases: Leases; clock: Clock; log: Log },
  claimed: Claimed,
  start: (claims: readonly Claim[], startLog: StartLedger) => Promise<Result>,
): Promise<Result> {
  let { claims } = claimed;
  let { holder, until } = claimed.lease;
  if (until - clock.now() <= LEASE_TIME - RENEW_AFTER) {
    const renewed = newLease(clock, holder);
    const held = await leases.renew(claims, renewed);
    [claims, until] = [claims.filter(({ executionId }) => held.has(executionId)), renewed.until];
  }

  const done = new AbortController();
  const keepRenewing = async (): Promise<void> => {
    const sleep = (): Promise<void> => clock.sleep(RENEW_AFTER, done.signal);
    for (await sleep(); !done.signal.aborted; await sleep()) {
      const renewed = newLease(clock, holder);
      try {
        // The lease counts as extended only if it still covers every claim.
        if ((await leases.renew(claims, renewed)).size === claims.length) until = renewed.until;
      } catch (error) {
        log.warn({ err: error }, 'A lease was not renewed');
      }
    }
  };
  const renewing = keepRenewing();

  let byId: Map<string, Claim> | undefined;
  const startLog: StartLedger = {
    confirmLease() {
      if (clock.now() >= until) throw new Error('The lease ran out before the start');
    },
    noteSending(ids) {
      byId ??= new Map(claims.map((claim) => [claim.executionId, claim]));
      const sending = ids.flatMap((id) => byId?.get(id) ?? []);
      return leases.renew(sending, newLease(clock, holder), clock.now());
    },
    knownRunIds: () => leases.latestWorkflowIds(10),
  };
  try {
    return await start(claims, startLog);
  } finally {
    done.abort();
    await renewing;
  }
}
