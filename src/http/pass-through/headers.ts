/** Which headers travel on with a request that is passed through, and with its reply. */

import type { IncomingHttpHeaders } from 'node:http';

const HOP_BY_HOP = [
  'connection',
  'keep-alive',
  'proxy-authenticate',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
];
/** They concern this server, which has dealt with them. */
const ANSWERED_HERE = ['host', 'expect', 'origin', 'referer'];
/** With these, the method and path that were judged would not be the ones carried out. */
const OVERRIDES = ['x-http-method-override', 'x-http-method', 'x-method-override', 'x-original-url', 'x-rewrite-url'];
const CREDENTIALS = [
  'x-authorization',
  'authorization',
  'cookie',
  'x-forwarded-access-token',
  'x-auth-request-access-token',
];

function without(headers: IncomingHttpHeaders, names: readonly string[]): IncomingHttpHeaders {
  const namedByConnection = String(headers.connection ?? '')
    .toLowerCase()
    .split(/\s*,\s*/);
  const dropped = new Set([...HOP_BY_HOP, ...namedByConnection, ...names]);
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !dropped.has(name)));
}

export function requestHeaders(headers: IncomingHttpHeaders, stripCredentials: boolean): IncomingHttpHeaders {
  return without(headers, [...ANSWERED_HERE, ...OVERRIDES, ...(stripCredentials ? CREDENTIALS : [])]);
}

/** A cookie that was set for Downbeat's token is not the caller's. */
export function replyHeaders(headers: IncomingHttpHeaders, stripCredentials: boolean): IncomingHttpHeaders {
  return without(headers, stripCredentials ? ['set-cookie'] : []);
}
