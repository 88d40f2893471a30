/** Which addresses stay on this machine, and which routes are for anyone. */

import { BlockList, isIP } from 'node:net';
import type { FastifyRequest } from 'fastify';

const loopback = new BlockList();
loopback.addSubnet('127.0.0.0', 8);
loopback.addAddress('::1', 'ipv6');

export function isLoopback(host: string): boolean {
  const family = isIP(host);
  return family === 0 ? /^localhost\.?$/i.test(host) : loopback.check(host, family === 4 ? 'ipv4' : 'ipv6');
}

/** The web page's files and the API's documentation. Goes by the route that matched, however the URL was spelled. */
export function isPage({ method, routeOptions }: FastifyRequest): boolean {
  const { url } = routeOptions;
  return (method === 'GET' || method === 'HEAD') && url !== undefined && !/^\/(api|metrics)(\/|$)/.test(url);
}
