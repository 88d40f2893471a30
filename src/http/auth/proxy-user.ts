/** Single sign-on: an authenticating proxy names the user and their groups in headers. Nobody else is believed. */

import type { FastifyRequest } from 'fastify';
import { type Identity, identityOf, ROLES, type Role } from '../../wire/access.js';
import { name } from '../../wire/fields.js';
import { Unauthenticated } from '../faults.js';
import type { TrustedProxies } from '../trusted-proxies.js';

export interface ProxyUserOptions {
  userHeader: string;
  groupsHeader: string | undefined;
  groups: Record<Role, readonly string[]>;
  /** For a user who is in none of the groups. */
  defaultRole: Role | undefined;
}

/** Node reads headers as Latin-1, and proxies write UTF-8. */
function valuesOf({ raw }: FastifyRequest, header: string | undefined): string[] {
  const values = (header && raw.headersDistinct[header.toLowerCase()]) || [];
  return values.map((value) => Buffer.from(value, 'latin1').toString());
}

export function proxyUser(
  request: FastifyRequest,
  proxies: TrustedProxies,
  options: ProxyUserOptions,
): Identity | undefined {
  if (!proxies.includes(request.socket.remoteAddress)) return undefined;
  const [user, ...others] = valuesOf(request, options.userHeader);
  if (!user) return undefined;
  // A second value means that the proxy added its header to the client's, instead of replacing it.
  if (others.length > 0 || !name.safeParse(user).success) {
    throw new Unauthenticated(`The ${options.userHeader} header must hold one user name of at most 255 characters`);
  }
  const groups = valuesOf(request, options.groupsHeader).flatMap((list) =>
    list.split(',').map((group) => group.trim()),
  );
  const roles = ROLES.filter((role) => options.groups[role].some((group) => groups.includes(group)));
  return identityOf(user, 'proxy', roles.length === 0 && options.defaultRole ? [options.defaultRole] : roles);
}
