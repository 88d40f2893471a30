/** One attempt to POST an alert. The URL is a secret, so no outcome quotes it. */

import { unescape as decode } from 'node:querystring';
import { request } from 'undici';
import { SECOND } from '../common/clock.js';
import { codeOf } from '../common/errors.js';
import type { QueuedAlert } from './queue.js';

const TIMEOUT = 10 * SECOND;

export type Delivery = { outcome: 'delivered' } | { outcome: 'refused' | 'failed'; reason: string };
export type Deliver = (alert: QueuedAlert, signal: AbortSignal) => Promise<Delivery>;

/** Chat services show the field `text`, and would read `<!channel>` in a schedule's name as markup. */
function chatText({ message, occurrences }: QueuedAlert): string {
  const escaped = message.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return `Downbeat: ${escaped}${occurrences > 1 ? ` (${occurrences} times)` : ''}`;
}

function deliveryOf(status: number): Delivery {
  if (status < 300) return { outcome: 'delivered' };
  return {
    outcome: status >= 500 || status === 408 || status === 429 ? 'failed' : 'refused',
    reason: `HTTP ${status}`,
  };
}

export function webhook(address: string): Deliver {
  const { origin, pathname, search, username, password } = new URL(address);
  const login = Buffer.from(`${decode(username)}:${decode(password)}`).toString('base64');
  const headers = {
    'content-type': 'application/json',
    ...((username || password) && { authorization: `Basic ${login}` }),
  };

  return async (alert, signal) => {
    const attempt = new AbortController();
    const abort = (): void => attempt.abort();
    const timer = setTimeout(abort, TIMEOUT);
    signal.addEventListener('abort', abort);
    try {
      const body = JSON.stringify({ ...alert, text: chatText(alert) });
      const reply = await request(origin + pathname + search, {
        method: 'POST',
        headers,
        body,
        signal: attempt.signal,
      });
      await reply.body.dump().catch(() => {});
      return deliveryOf(reply.statusCode);
    } catch (error) {
      return { outcome: 'failed', reason: attempt.signal.aborted ? 'no reply in time' : (codeOf(error) ?? 'no reply') };
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', abort);
    }
  };
}
