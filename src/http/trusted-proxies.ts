/** Finds a client's address. X-Forwarded-For counts only as far back as trusted proxies wrote it. */

import type { IncomingMessage } from 'node:http';
import ipaddr from 'ipaddr.js';

type Range = [ipaddr.IPv4 | ipaddr.IPv6, number];

/** Some proxies add the client's port. */
const withoutPort = (text: string): string => text.replace(/^\[(.*)\](:\d+)?$|^([\d.]+):\d+$/, '$1$3');

export class TrustedProxies {
  private readonly ranges: Range[];

  /** Takes addresses and CIDR ranges. */
  constructor(list: readonly string[] = []) {
    this.ranges = list.map((text): Range => {
      if (text.includes('/')) return ipaddr.parseCIDR(text);
      const address = ipaddr.process(text);
      return [address, address.kind() === 'ipv4' ? 32 : 128];
    });
  }

  includes(text: string | undefined): boolean {
    if (this.ranges.length === 0 || text === undefined || !ipaddr.isValid(text)) return false;
    const address = ipaddr.process(text);
    return this.ranges.some(([base, bits]) => base.kind() === address.kind() && address.match(base, bits));
  }

  clientOf({ socket, headers }: IncomingMessage): string | undefined {
    let client = socket.remoteAddress;
    const hops = String(headers['x-forwarded-for'] ?? '').split(',');
    while (this.includes(client)) {
      const previous = withoutPort(hops.pop()?.trim() ?? '');
      if (!ipaddr.IPv4.isValidFourPartDecimal(previous) && !ipaddr.IPv6.isValid(previous)) break;
      client = ipaddr.process(previous).toString();
    }
    return client;
  }
}
