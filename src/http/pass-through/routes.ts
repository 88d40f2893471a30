/** Passes the API routes that Downbeat does not own to the attached server, so that clients need one URL. */

import { PassThrough, type Readable } from 'node:stream';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type ForwardedReply, type Upstream, wholeBodyOf } from '../../wire/upstream.js';
import type { Routes } from '../api.js';
import { whenRequestEnds } from '../request-end.js';
import { replyHeaders, requestHeaders } from './headers.js';
import { permissionToPass } from './permissions.js';
import { targetOf } from './targets.js';

const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];

const config = { permissionOf: ({ method, url }: FastifyRequest) => permissionToPass(method, url) };

/** Behind a stream of its own, so that a failure upstream leaves the caller's socket open for the answer. */
function bodyOf({ raw, headers }: FastifyRequest, ended: AbortSignal): Readable | undefined {
  if (!headers['transfer-encoding'] && !(Number(headers['content-length']) > 0)) return undefined;
  const body = new PassThrough().on('close', () => raw.unpipe().resume());
  ended.addEventListener('abort', () => body.destroy());
  return raw.pipe(body);
}

function endOf(reply: FastifyReply): AbortSignal {
  const ended = new AbortController();
  whenRequestEnds(reply.raw, () => ended.abort());
  return ended.signal;
}

function relay(reply: FastifyReply, { status, headers, body }: ForwardedReply, authenticates: boolean): FastifyReply {
  return reply.code(status).headers(replyHeaders(headers, authenticates)).send(body);
}

/** When Downbeat `authenticates` its callers, its own token replaces theirs. Otherwise theirs goes on, and only theirs. */
export function passThroughRoutes(upstream: Upstream, authenticates: boolean): Routes {
  const handler = async (request: FastifyRequest, reply: FastifyReply): Promise<unknown> => {
    const { method, url } = request;
    const target = targetOf(method, url, authenticates);
    if (target === undefined) {
      reply.callNotFound();
      return reply;
    }
    const signal = endOf(reply);
    const headers = requestHeaders(request.headers, authenticates);
    const body = bodyOf(request, signal);
    const answer = await upstream.forward({ method, target, headers, body, lendToken: authenticates, signal });
    return relay(reply, answer, authenticates);
  };
  return (api) => {
    api.register(async (scope) => {
      scope.removeAllContentTypeParsers();
      scope.addContentTypeParser('*', (_request, _payload, done) => done(null));
      scope.route({ method: METHODS, url: '/api/*', schema: { hide: true }, config, handler });
    });
  };
}

/**
 * Deletes are carried out with Downbeat's token. Where Downbeat does not know its callers, one who deletes must
 * therefore be someone whose own credentials the server accepts.
 */
export function vetRemovers(upstream: Upstream): Routes {
  return (api) => {
    api.addHook('preHandler', async (request, reply) => {
      if (request.method !== 'DELETE' || !request.routeOptions.url?.startsWith('/api/workflow/')) return;
      const { 'x-authorization': token, authorization, cookie } = request.headers;
      const answer = await upstream.forward({
        method: 'GET',
        target: `/workflow/search?size=1&query=${encodeURIComponent('workflowId="none" AND startTime>0')}`,
        headers: { 'x-authorization': token, authorization, cookie },
        lendToken: false,
        signal: endOf(reply),
      });
      if (answer.status >= 300) return relay(reply, answer, false);
      await wholeBodyOf(answer);
    });
  };
}
