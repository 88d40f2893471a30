/** The addresses that an HTTP task may not call by default: those where clouds hand out a machine's credentials. */

import ipaddr from 'ipaddr.js';

const REFUSED = [
  '169.254.0.0/16', // Link-local
  'fe80::/10',
  'fd00:ec2::/32', // AWS
  'fd20:ce::254/128', // Google Cloud
  '168.63.129.16/32', // Azure
  '100.100.100.200/32', // Alibaba Cloud
  '192.0.0.192/32', // Oracle Cloud
].map((range) => ipaddr.parseCIDR(range));

/** IPv6 ranges that stand for an IPv4 address, and the byte at which that begins. */
const CARRYING_IPV4 = [
  { range: ipaddr.parseCIDR('::ffff:0:0/96'), at: 12 },
  { range: ipaddr.parseCIDR('::/96'), at: 12 },
  { range: ipaddr.parseCIDR('64:ff9b::/96'), at: 12 },
  { range: ipaddr.parseCIDR('2002::/16'), at: 2 },
];

type Address = ipaddr.IPv4 | ipaddr.IPv6;

function isWithin(address: Address, [network, bits]: [Address, number]): boolean {
  return address.kind() === network.kind() && address.match(network, bits);
}

/** `text` is an IP address; anything else counts as refused. */
export function isLinkLocalOrMetadata(text: string): boolean {
  if (!ipaddr.isValid(text)) return true;
  const given = ipaddr.parse(text);
  const at = CARRYING_IPV4.find(({ range }) => isWithin(given, range))?.at;
  const address = at === undefined ? given : ipaddr.fromByteArray(given.toByteArray().slice(at, at + 4));
  return REFUSED.some((range) => isWithin(address, range));
}
