/** Which addresses stay on this machine, and which routes are for anyone. */

import { BlockList, isIP } from 'node:net';

const loopback = new BlockList();
loopback.addSubnet('127.0.0.0', 8);
loopback.addAddress('::1', 'ipv6');

export function isLoopback(host: string): boolean {
  const family = isIP(host);
  return family === 0 ? /^localhost\.?$/i.test(host) : loopback.check(host, family === 4 ? 'ipv4' : 'ipv6');
}

/** The web page's files and the API's documentation. `url` is that of the route, however the request spelled it. */
export function isPageRoute(method: string, url: string | undefined): boolean {
  return (method === 'GET' || method === 'HEAD') && url !== undefined && !/^\/(api|metrics)(\/|$)/.test(url);
}
