/** Finds out who is calling, once for each request, and checks the route's permission before the body is read. */

import type { FastifyRequest } from 'fastify';
import type { Identity } from '../../wire/access.js';
import type { Api } from '../api.js';
import { Unauthenticated } from '../faults.js';
import { accessOf, requirePermission } from './permissions.js';
import { tokenOf } from './token-routes.js';
import type { Tokens } from './tokens.js';

const NEEDS_TOKEN = 'A token is needed: POST {keyId, keySecret} to /api/token, and send the token in X-Authorization';

export function requireCredentials(
  api: Api,
  tokens: Tokens,
  proxyUserOf: (request: FastifyRequest) => Identity | undefined,
): void {
  const identify = async (request: FastifyRequest): Promise<Identity> => {
    const token = tokenOf(request);
    const identity = token ? await tokens.identify(token) : proxyUserOf(request);
    if (!identity) throw new Unauthenticated(NEEDS_TOKEN, 'INVALID_TOKEN');
    return identity;
  };

  api.addHook('onRequest', async (request) => {
    const route = request.routeOptions;
    const access = request.is404 ? 'logged-in' : accessOf(route);
    if (access === 'open') {
      if (route.config.identifies) request.identity = await identify(request).catch(() => undefined);
      return;
    }
    request.identity = await identify(request);
    request.actor = request.identity.name;
    if (access !== 'logged-in') requirePermission(request, route.config.permissionOf?.(request) ?? access ?? 'admin');
  });
}
