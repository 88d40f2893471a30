/** What the answer to a start proves. Whatever does not prove that nothing was started leaves the start unconfirmed. */

import type { Exchanged, Reply } from './exchange.js';
import { complaintOf, describe, isSuccess, refusesToken } from './replies.js';

export type StartVerdict =
  | { kind: 'started'; workflowId: string }
  /** Nothing was started, and nothing ever will be by this request. */
  | { kind: 'refused'; reason: string }
  /** Nothing was started. `everyStart`: any other would have fared the same. */
  | { kind: 'turned-away'; reason: string; everyStart: boolean }
  | { kind: 'unconfirmed'; reason: string };

const WORKFLOW_ID = /^"?([\w.:-]{1,255})"?$/;

/** Mistakes in the request that Conductor answers with a 500, before storing the workflow or after taking it back. */
const PERMANENT_ERRORS = [
  /^JSON parse error/,
  /defined as a sub-workflow has no workflow definition/,
  /payload size.*greater than the permissible limit/i,
  /value too long for type|Data too long for column/,
  /unsupported Unicode escape sequence/,
  // Conductor's MySQL tables cannot hold an emoji.
  /^Incorrect string value/,
];

/** Some gateways use these for a request that they passed on and then gave up on. */
const GIVEN_UP = [408, 444, 460, 499];
/** Unless Conductor explains them, these mean that requests do not reach its API. */
const MISDIRECTED = [404, 405, 407, 421];

function verdictOnRejection(reply: Reply, reason: string): StartVerdict {
  const { status } = reply;
  if (status === 429 || refusesToken(reply)) return { kind: 'turned-away', reason, everyStart: true };
  if (GIVEN_UP.includes(status)) return { kind: 'unconfirmed', reason };
  if (status === 413 || complaintOf(reply) !== undefined) return { kind: 'refused', reason };
  return { kind: 'turned-away', reason, everyStart: MISDIRECTED.includes(status) };
}

export function verdictOn(exchanged: Exchanged): StartVerdict {
  const reason = describe(exchanged);
  if (exchanged.kind === 'unsent') return { kind: 'turned-away', reason, everyStart: true };
  if (exchanged.kind !== 'reply') return { kind: 'unconfirmed', reason };
  const { status, text } = exchanged;
  if (isSuccess(exchanged)) {
    const workflowId = WORKFLOW_ID.exec(text.trim())?.[1];
    return workflowId
      ? { kind: 'started', workflowId }
      : { kind: 'unconfirmed', reason: `${reason} without a workflow id` };
  }
  // "See other" is the one redirect that follows a request which was carried out.
  if ((status < 400 && status !== 303) || status === 508) return { kind: 'turned-away', reason, everyStart: true };
  if (status >= 400 && status < 500) return verdictOnRejection(exchanged, reason);
  const complaint = complaintOf(exchanged) ?? '';
  return {
    kind: status === 500 && PERMANENT_ERRORS.some((words) => words.test(complaint)) ? 'refused' : 'unconfirmed',
    reason,
  };
}
