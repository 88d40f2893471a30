/** A web page elsewhere cannot drive the server through a visitor's browser, directly or by rebinding a name to it. */

import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { unescape as decodePath } from 'node:querystring';
import type { FastifyRequest } from 'fastify';
import { Refusal } from '../common/errors.js';
import type { Api } from './api.js';
import { isLoopback, isPageRoute } from './exposure.js';

/** Conductor's API changes state on these, even by GET. */
const CHANGES_STATE = /\/(pause|resume|requeue)\/?$|\/poll\//;
/** Names that public DNS never serves, so that no web site can have one: `downbeat`, `downbeat.default.svc`. */
const PRIVATE_NAME = /^[^.]+$|\.(internal|local|svc|home\.arpa)$/;
const SETTING = 'downbeat.auth.allowed-hosts';

const nameOf = (host: string): string =>
  host
    .replace(/:\d*$/, '')
    .replace(/^\[(.*)\]$/, '$1')
    .replace(/\.$/, '');

const matches = (name: string, pattern: string): boolean =>
  pattern.startsWith('*') ? name.endsWith(pattern.slice(1)) : name === pattern;

/** Over plain HTTP a browser sends no Sec-Fetch-Site, and a page can make it leave out the Referer too. */
function hidesItsSource({ headers, url }: FastifyRequest): boolean {
  const isBrowser = headers['user-agent']?.startsWith('Mozilla/') && headers['accept-language'] !== undefined;
  const isScripted = headers['x-authorization'] !== undefined || headers['content-type'] !== undefined;
  return Boolean(isBrowser) && !isScripted && CHANGES_STATE.test(decodePath(url.replace(/\?.*/s, '')));
}

export interface SiteOptions {
  host: string;
  allowedHosts: string | undefined;
  /** Whether every caller needs a token. A proxy's user header is no secret, so it does not count. */
  needsToken: boolean;
}

export function refuseForeignRequests(api: Api, options: SiteOptions): void {
  const listed = (options.allowedHosts?.toLowerCase().split(',') ?? []).map((host) => host.trim());
  const exposed = !isLoopback(options.host);
  const names = ['*.localhost', ...listed.map(nameOf), ...(exposed ? [options.host, hostname()] : [])];

  /** Nobody can rebind an address. A neighbour on the network can rebind a private name, but gets no token by it. */
  const cannotBeAbused = (name: string): boolean => isIP(name) !== 0 || (options.needsToken && PRIVATE_NAME.test(name));

  const isOurHost = (name: string): boolean =>
    isLoopback(name) || (exposed && cannotBeAbused(name)) || names.some((known) => matches(name, known.toLowerCase()));

  const isOurPage = (source: string, host: string): boolean => {
    const from = URL.parse(source)?.host;
    return from !== undefined && (from === host.replace(/:(80|443)$/, '') || listed.includes(from));
  };

  const objection = (request: FastifyRequest): string | undefined => {
    const { origin, referer, 'sec-fetch-site': site } = request.headers;
    const host = request.headers.host?.toLowerCase() ?? 'localhost';
    if (!isOurHost(nameOf(host))) return `The host name ${host} is not this server's. If it is, add it to ${SETTING}`;
    if (isPageRoute(request.method, request.routeOptions.url)) return undefined;
    const source = origin ?? referer;
    if (source !== undefined && !isOurPage(source, host)) {
      return `Requests from a page of another origin are refused. Behind a proxy, add its name to ${SETTING}`;
    }
    if (site === 'cross-site' || site === 'same-site') return 'Requests from a page of another site are refused';
    const isUnknown = site === undefined && source === undefined && hidesItsSource(request);
    return isUnknown ? 'A browser must say which page a request that changes state comes from' : undefined;
  };

  api.addHook('onRequest', (request, _reply, done) => {
    const message = request.routeOptions.config.probe ? undefined : objection(request);
    done(message === undefined ? undefined : new Refusal(403, message));
  });
}
