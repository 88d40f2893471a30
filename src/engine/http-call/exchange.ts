/** Sends one request on a connection of its own. Nothing is pooled or retried, so nothing is ever sent twice. */

import { lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { Client } from 'undici';
import type { HttpRequest } from './request.js';
import { type HttpResponse, tooLarge } from './response.js';

const MAX_HEADER_BYTES = 64 * 1024;

export interface ExchangeRules {
  /** Given each IP address that a connection might go to. */
  refuses(address: string): boolean;
  maxResponseBytes: number;
}

function refusal(address: string): Error {
  return new Error(`${address} is a link-local or metadata address; see downbeat.http-task.allow-link-local`);
}

/** The socket connects to the very addresses that were checked, so a name cannot change its answer in between. */
function checkedLookup({ refuses }: ExchangeRules): LookupFunction {
  return (host, options, done) =>
    lookup(host, options, (error, found, family) => {
      if (error) return done(error, found, family);
      const refused = (typeof found === 'string' ? [found] : found.map(({ address }) => address)).find(refuses);
      done(refused === undefined ? null : refusal(refused), found, family);
    });
}

/** Aborts when the current wait exceeds its limit. undici's own timers are only accurate to about a second. */
class IdleTimeout {
  private readonly expired = new AbortController();
  private timer: NodeJS.Timeout | undefined;
  readonly signal = this.expired.signal;

  restart(ms: number, waitingFor: string): void {
    this.end();
    if (ms > 0) this.timer = setTimeout(() => this.expired.abort(new Error(`no ${waitingFor} within ${ms} ms`)), ms);
  }

  end(): void {
    clearTimeout(this.timer);
  }
}

function paired(raw: unknown): HttpResponse['headers'] {
  const flat = Array.isArray(raw) ? raw.map(String) : [];
  return flat.flatMap((name, index) => (index % 2 === 0 ? [[name, flat[index + 1] ?? '']] : []));
}

async function receive(
  client: Client,
  request: HttpRequest,
  maxBytes: number,
  onActivity: () => void,
): Promise<HttpResponse> {
  const { url, method, headers, body } = request;
  const path = url.pathname + url.search;
  const reply = await client.request({ path, method, headers: headers.flat(), body, responseHeaders: 'raw' });
  const chunks: Buffer[] = [];
  let size = 0;
  onActivity();
  for await (const chunk of reply.body) {
    onActivity();
    size += chunk.length;
    if (size > maxBytes) throw tooLarge(maxBytes);
    chunks.push(chunk);
  }
  return { status: reply.statusCode, headers: paired(reply.headers), body: Buffer.concat(chunks) };
}

export async function exchange(request: HttpRequest, rules: ExchangeRules, cancel: AbortSignal): Promise<HttpResponse> {
  cancel.throwIfAborted();
  const host = request.url.hostname.replace(/^\[|\]$/g, '');
  if (isIP(host) && rules.refuses(host)) throw refusal(host);

  const timeout = new IdleTimeout();
  const signal = AbortSignal.any([cancel, timeout.signal]);
  const client = new Client(request.url.origin, {
    connect: { lookup: checkedLookup(rules), timeout: 0, signal },
    autoSelectFamily: true,
    pipelining: 0,
    headersTimeout: 0,
    bodyTimeout: 0,
    maxHeaderSize: MAX_HEADER_BYTES,
  });
  const onActivity = (): void => timeout.restart(request.readTimeout, 'reply');
  client.once('connect', onActivity);
  timeout.restart(request.connectTimeout, 'connection');
  try {
    return await receive(client, request, rules.maxResponseBytes, onActivity);
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    timeout.end();
    await client.destroy();
  }
}
