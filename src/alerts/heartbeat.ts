/** Calls an outside monitor every minute while firing is healthy, so that silence means trouble. */

import { type Clock, MINUTE, SECOND } from '../common/clock.js';
import { messageOf } from '../common/errors.js';
import { Loop } from '../common/lifecycle.js';
import type { Log } from '../common/log.js';
import { Endpoint } from './channels/endpoint.js';

const RETRY_AFTER = 10 * SECOND;

/** `findTrouble` answers with why firing is not healthy, or undefined when it is. */
export function heartbeat(url: string, findTrouble: () => Promise<string | undefined>, clock: Clock, log: Log): Loop {
  const endpoint = new Endpoint(url);
  let lastFault: string | undefined;

  const beat = async (stopping: AbortSignal): Promise<string | undefined> => {
    const trouble = await findTrouble().catch(messageOf);
    if (trouble !== undefined) return `firing is not healthy: ${trouble}`;
    const attempt = await endpoint.get(stopping);
    return attempt.outcome === 'delivered' ? undefined : `the request failed: ${attempt.error}`;
  };

  const tick = async (stopping: AbortSignal): Promise<number> => {
    const began = clock.now();
    const fault = await beat(stopping);
    if (fault && fault !== lastFault && !stopping.aborted) log.warn({ reason: fault }, 'No heartbeat was sent');
    if (!fault && lastFault) log.info({}, 'Heartbeats are sent again');
    lastFault = fault;
    return fault ? RETRY_AFTER : Math.min(MINUTE, began + MINUTE - clock.now());
  };
  return new Loop({ name: 'heartbeat', clock, log, tick });
}
