/** Reads replies: whether Conductor itself spoke or something in front of it, and what was said. */

import { z } from 'zod';
import { SECOND } from '../common/clock.js';
import { parseJson } from '../common/json.js';
import type { Exchanged, Reply } from './exchange.js';

const LONGEST_QUOTE = 500;

const errorBody = z.object({
  status: z.number(),
  message: z.string().nullish(),
  error: z.string().nullish(),
  retryable: z.boolean().optional(),
  validationErrors: z.array(z.object({ path: z.string().nullish(), message: z.string().nullish() })).nullish(),
});

/** How Spring words a path that it has no route for. */
const NO_SUCH_ROUTE = /^No (static resource|endpoint|message available)/;

export function isSuccess({ status }: Reply): boolean {
  return status >= 200 && status < 300;
}

/** Undefined when the body is not JSON. */
export function jsonOf({ text }: Reply): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** Conductor's own words about the request; undefined for a gateway's reply, or for a path that leads nowhere. */
export function complaintOf(reply: Reply): string | undefined {
  const { data } = errorBody.safeParse(jsonOf(reply));
  if (!data?.message || NO_SUCH_ROUTE.test(data.message)) return undefined;
  const fields = (data.validationErrors ?? []).map(({ path, message }) => `${path}: ${message}`);
  const words = [data.message, ...fields].join(' ').replace(/[\s\p{Cc}]+/gu, ' ');
  return words.trim().slice(0, LONGEST_QUOTE).toWellFormed();
}

/** A 404 from a gateway that has lost its backend says nothing about a workflow. */
export function saysNotFound(reply: Reply): boolean {
  return reply.status === 404 && complaintOf(reply) !== undefined;
}

export function refusesToken({ status, text }: Pick<Reply, 'status' | 'text'>): boolean {
  return status === 401 || (status === 403 && /(EXPIRED|INVALID)_TOKEN/.test(text));
}

/** The server as a whole cannot serve now, whatever was asked. */
export function isPassingFault(exchanged: Exchanged): boolean {
  if (exchanged.kind !== 'reply') return exchanged.kind !== 'oversized';
  return exchanged.status === 408 || exchanged.status === 429 || exchanged.status > 501;
}

/** The milliseconds that `Retry-After` asks for. A date is counted from the server's own `Date`. */
export function retryAfterOf({ headers }: Reply, now: number): number | undefined {
  const asked = String(headers['retry-after'] ?? '').trim();
  const wait = /^\d+(\.\d+)?$/.test(asked)
    ? Number(asked) * SECOND
    : Date.parse(asked) - (Date.parse(String(headers.date)) || now);
  return wait >= 0 ? wait : undefined;
}

export function describe(exchanged: Exchanged): string {
  if (exchanged.kind === 'unsent') return `Conductor cannot be reached: ${exchanged.reason}`;
  if (exchanged.kind !== 'reply') return `Conductor's reply did not arrive: ${exchanged.reason}`;
  const complaint = complaintOf(exchanged);
  return `Conductor answered ${exchanged.status}${complaint ? `: ${complaint}` : ''}`;
}
