/** One HTTP request to a receiver. Its URL is a secret, so no result quotes it, nor any free text of the reply. */

import { unescape as decode } from 'node:querystring';
import { type Dispatcher, request } from 'undici';
import { HOUR, SECOND } from '../../common/clock.js';
import { codeOf } from '../../common/errors.js';
import type { Attempt } from './channel.js';

export const REQUEST_TIMEOUT = 10 * SECOND;
const LONGEST_RETRY_AFTER = HOUR;
/** Slack explains a refusal with a word such as `channel_is_archived`. */
const ERROR_WORD = /^[a-z]{2,20}(_[a-z]{2,20}){1,5}$/;

/** `Retry-After` is seconds, or a date. */
function retryAfterOf(header: string | string[] | undefined): number | undefined {
  if (typeof header !== 'string') return undefined;
  const wait = /^\s*\d+\s*$/.test(header) ? Number(header) * SECOND : Date.parse(header) - Date.now();
  return wait > 0 ? Math.min(wait, LONGEST_RETRY_AFTER) : undefined;
}

async function firstChunk(body: Dispatcher.ResponseData['body']): Promise<string> {
  for await (const chunk of body) return String(chunk);
  return '';
}

export class Endpoint {
  private readonly url: string;
  private readonly login: Record<string, string>;

  /** `throttledFor` is the rest after a 429 that names none. */
  constructor(
    private readonly address: string,
    private readonly throttledFor?: number,
  ) {
    const { origin, pathname, search, username, password } = new URL(address);
    const basic = Buffer.from(`${decode(username)}:${decode(password)}`).toString('base64');
    this.url = origin + pathname + search;
    this.login = username || password ? { authorization: `Basic ${basic}` } : {};
  }

  get(signal: AbortSignal): Promise<Attempt> {
    return this.call({ method: 'GET', headers: this.login }, signal);
  }

  post(body: string, signal: AbortSignal, more: Record<string, string> = {}): Promise<Attempt> {
    return this.call(
      { method: 'POST', body, headers: { 'content-type': 'application/json', ...this.login, ...more } },
      signal,
    );
  }

  private async call(
    options: { method: 'GET' | 'POST'; headers: Record<string, string>; body?: string },
    signal: AbortSignal,
  ): Promise<Attempt> {
    const attempt = new AbortController();
    const abort = (): void => attempt.abort();
    const timer = setTimeout(abort, REQUEST_TIMEOUT);
    signal.addEventListener('abort', abort);
    try {
      return await this.judge(await request(this.url, { ...options, signal: attempt.signal }));
    } catch (error) {
      return { outcome: 'failed', error: attempt.signal.aborted ? 'no reply in time' : (codeOf(error) ?? 'no reply') };
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', abort);
    }
  }

  private async judge({ statusCode, headers, body }: Dispatcher.ResponseData): Promise<Attempt> {
    if (statusCode < 300) {
      await body.dump().catch(() => {});
      return { outcome: 'delivered' };
    }
    const word = await firstChunk(body).catch(() => '');
    const error = `HTTP ${statusCode}${ERROR_WORD.test(word) && !this.address.includes(word) ? ` (${word})` : ''}`;
    if (statusCode < 500 && statusCode !== 408 && statusCode !== 429) return { outcome: 'refused', error };
    const retryAfter = retryAfterOf(headers['retry-after']) ?? (statusCode === 429 ? this.throttledFor : undefined);
    return { outcome: 'failed', error, retryAfter };
  }
}
