/** Conductor's token exchange, and the guard that asks every other route's caller for a token. */

import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { type Clock, SECOND } from '../../common/clock.js';
import { Refusal } from '../../common/errors.js';
import type { Log } from '../../common/log.js';
import type { Api } from '../api.js';
import { isPage } from '../exposure.js';
import { Unauthenticated } from '../faults.js';
import { GuessThrottle } from './guess-throttle.js';
import type { Tokens } from './tokens.js';

/** An attempt that would wait longer is refused unread. */
const LONGEST_WAIT = 6 * SECOND;

const tokenSchema = {
  operationId: 'generateToken',
  summary: 'Exchange the key for a token, to send in X-Authorization; 404 when credentials are off',
  tags: ['Authentication'],
  body: z.object({ keyId: z.string(), keySecret: z.string() }),
  response: { 200: z.object({ token: z.string() }) },
};

function tokenOf(request: FastifyRequest): string {
  const token = String(request.headers['x-authorization'] ?? '').replace(/^Bearer\s+/i, '');
  if (token) return token;
  const message = 'A token is needed: POST {keyId, keySecret} to /api/token, and send the token in X-Authorization';
  throw new Unauthenticated(message, 'INVALID_TOKEN');
}

export function requireTokens(api: Api, tokens: Tokens, { clock, log }: { clock: Clock; log: Log }): void {
  api.addHook('onRequest', async (request) => {
    if (request.routeOptions.config.open || isPage(request)) return;
    await tokens.verify(tokenOf(request));
    request.actor = tokens.keyId;
  });

  const throttle = new GuessThrottle();
  const options = { config: { open: true }, bodyLimit: 16 * 1024, schema: tokenSchema };
  api.post('/api/token', options, async ({ ip, body }, reply) => {
    const wait = throttle.waitFor(ip, clock.now());
    if (wait > LONGEST_WAIT) {
      reply.header('retry-after', Math.ceil(wait / SECOND));
      throw new Refusal(429, 'Too many wrong secrets have come from this address');
    }
    const accepted = tokens.accepts(body);
    if (!accepted) throttle.noteWrongGuess(ip, clock.now());
    await clock.sleep(wait);
    if (accepted) return { token: await tokens.issue() };
    log.warn({ address: ip }, 'A wrong key id or secret was offered');
    throw new Unauthenticated('The key id or the secret is wrong');
  });
}
