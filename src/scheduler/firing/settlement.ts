/** What becomes of a record, given how its start went. */

import { MINUTE, SECOND } from '../../common/clock.js';
import { storableText } from '../history/outcomes.js';
import type { Claim } from '../model.js';
import type { Settlement } from '../record-store.js';
import type { StartOutcome } from '../workflow-starter.js';

const FIRST_RETRY = 200;
const LONGEST_RETRY = 30 * SECOND;
/** However short the retry time, a start that may have arrived gets this long to be found. */
const LEAST_TIME_UNCONFIRMED = 5 * MINUTE;

export function settlementOf(
  { request: _request, ...claim }: Claim,
  holder: string,
  outcome: StartOutcome,
  now: number,
  retryTime: number,
): Settlement {
  if (outcome.kind === 'started') {
    return { claim, holder, state: 'EXECUTED', workflowId: outcome.workflowId, lateness: now - claim.dueTime };
  }
  const reason = storableText(outcome.reason);
  if (outcome.kind === 'refused') return { claim, holder, state: 'FAILED', reason };

  const { inDoubt: isUnconfirmed = false, outage = false } = outcome;
  const retrySince = outage ? undefined : (claim.retrySince ?? now);
  const failingFor = now - (retrySince ?? now);
  if (!outage && failingFor >= Math.max(retryTime, isUnconfirmed ? LEAST_TIME_UNCONFIRMED : 0)) {
    const gaveUp = `Gave up after ${Math.round(failingFor / SECOND)} s${isUnconfirmed ? ', outcome unknown' : ''}`;
    return { claim, holder, state: 'FAILED', reason: `${gaveUp}: ${reason}` };
  }
  // Exponential backoff: wait as long as the start has been failing.
  const retryAt = outcome.retryAt ?? now + Math.min(Math.max(failingFor, FIRST_RETRY), LONGEST_RETRY);
  return { claim, holder, state: 'POLLED', reason, retryAt: Math.ceil(retryAt), retrySince, isUnconfirmed };
}
