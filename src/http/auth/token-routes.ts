/** Conductor's token exchange, and logging out. */

import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { type Clock, SECOND } from '../../common/clock.js';
import { Refusal } from '../../common/errors.js';
import type { Log } from '../../common/log.js';
import { type Api, emptyReply } from '../api.js';
import { Unauthenticated } from '../faults.js';
import { GuessThrottle } from './guess-throttle.js';
import type { Keys } from './keys.js';
import type { Tokens } from './tokens.js';

/** An attempt that would wait longer is refused, whether it is right or wrong. */
const LONGEST_WAIT = 6 * SECOND;

const tags = ['Authentication'];
const logInSchema = {
  operationId: 'generateToken',
  summary: 'Exchange a key for a token, to send in X-Authorization; 404 when credentials are off',
  tags,
  body: z.object({ keyId: z.string(), keySecret: z.string() }),
  response: { 200: z.object({ token: z.string() }) },
};
const logOutSchema = {
  operationId: 'logOut',
  summary: 'End the token of this request, on every node',
  tags,
  response: { 200: emptyReply },
};

/** Empty when there is none. */
export function tokenOf(request: FastifyRequest): string {
  return String(request.headers['x-authorization'] ?? '').replace(/^Bearer\s+/i, '');
}

export function tokenRoutes(api: Api, keys: Keys, tokens: Tokens, { clock, log }: { clock: Clock; log: Log }): void {
  const throttle = new GuessThrottle();
  const options = { config: { open: true }, bodyLimit: 16 * 1024, schema: logInSchema };
  api.post('/api/token', options, async ({ caller: { address = '' }, body }, reply) => {
    const key = await keys.accept(body);
    // Nothing is awaited between reading and updating the throttle, so simultaneous guesses all count.
    const wait = throttle.waitFor(address, clock.now());
    if (wait > LONGEST_WAIT) {
      reply.header('retry-after', Math.ceil(wait / SECOND));
      throw new Refusal(429, 'Too many wrong secrets have come from this address. Wait, and try again');
    }
    if (!key) throttle.noteWrongGuess(address, clock.now());
    await clock.sleep(wait);
    if (key) return { token: await tokens.issue(key) };
    log.warn({ address }, 'A wrong key id or secret was offered');
    throw new Unauthenticated('The key id or the secret is wrong');
  });

  api.delete('/api/token', { schema: logOutSchema }, async (request, reply) => {
    if (!tokenOf(request)) throw new Refusal(400, 'This request has no token. Log out at the proxy that logged you in');
    await tokens.revoke(tokenOf(request));
    return reply.send();
  });
}
