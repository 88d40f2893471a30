/** Every fault is answered in Conductor's error shape. What is not meant for the caller goes to the log alone. */

import { randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import type { FastifyReply } from 'fastify';
import { codeOf, InvalidInput, messageOf, Refusal } from '../common/errors.js';
import type { Log } from '../common/log.js';
import type { ErrorReply } from '../wire/replies.js';
import type { Api } from './api.js';

const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'] as const;
const RETRYABLE = new Set([408, 429, 502, 503, 504, 507]);

/** Conductor's SDKs fetch a new token when they see one of these codes. */
export class Unauthenticated extends Refusal {
  constructor(
    message: string,
    readonly code?: 'EXPIRED_TOKEN' | 'INVALID_TOKEN',
  ) {
    super(401, message);
  }
}

function replyOf(refusal: Refusal): ErrorReply {
  return {
    status: refusal.status,
    message: refusal.message,
    retryable: RETRYABLE.has(refusal.status),
    error: refusal instanceof Unauthenticated ? refusal.code : undefined,
    validationErrors: refusal instanceof InvalidInput ? [...refusal.problems] : undefined,
  };
}

/** Fastify and its plugins mark the faults that are the caller's with a status of their own. */
function asRefusal(error: unknown): Refusal | undefined {
  if (error instanceof Refusal) return error;
  if (codeOf(error) === 'FST_ERR_BAD_URL') {
    return InvalidInput.at('path', 'is not percent-encoded UTF-8; write a percent sign as %25');
  }
  if (codeOf(error) === 'FST_ERR_CTP_INVALID_MEDIA_TYPE') return new Refusal(415, 'Content-Type is not a media type');
  const status = error instanceof Error && 'statusCode' in error ? Number(error.statusCode) : 500;
  return status >= 400 && status < 500 ? new Refusal(status, messageOf(error)) : undefined;
}

function reportBug(error: unknown, reply: FastifyReply, log: Log): Refusal {
  const faultId = randomUUID();
  const { method, routeOptions } = reply.request;
  log.error({ err: error, faultId, method, route: routeOptions.url }, 'A request failed');
  return new Refusal(500, `Internal error. The server's log has the cause under ${faultId}`);
}

export function answerFault(error: unknown, reply: FastifyReply, log: Log): void {
  const body = replyOf(asRefusal(error) ?? reportBug(error, reply, log));
  if (body.retryable && !reply.hasHeader('retry-after')) reply.header('retry-after', 1);
  // Closing on a client that is still sending would reset the connection before it has read this.
  reply.removeHeader('connection');
  reply.code(body.status).type('application/json; charset=utf-8').send(body);
}

function noRoute(api: Api, { request, raw }: FastifyReply): Refusal {
  const path = request.url.replace(/\?.*/s, '');
  const allowed = METHODS.filter((method) => api.findRoute({ method, url: path }));
  if (allowed.length === 0 || allowed.some((method) => method === request.method)) {
    return new Refusal(404, `No route for ${request.method} ${path}; /swagger-ui/ lists the routes`);
  }
  raw.setHeader('allow', allowed.join(', '));
  return new Refusal(405, `${path} takes ${allowed.join(', ')}, not ${request.method}`);
}

export function answerFaults(api: Api, log: Log): void {
  api.setErrorHandler((error, _request, reply) => answerFault(error, reply, log));
  api.setNotFoundHandler((_request, reply) => answerFault(noRoute(api, reply), reply, log));
  // Fastify would first find fault with the body of a request that has nowhere to go.
  api.addHook('preParsing', (request, reply, _payload, done) => done(request.is404 ? noRoute(api, reply) : null));
}

const unreadable = new Map<string | undefined, [status: number, message: string]>([
  ['ERR_HTTP_REQUEST_TIMEOUT', [408, 'The request did not arrive in time (downbeat.http.client-timeout)']],
  ['HPE_HEADER_OVERFLOW', [431, 'The URL and headers are larger than 16 KB']],
]);

/** For what never became a request, so there is only the socket to write to. */
export function answerUnreadableRequest(error: Error, socket: Socket): void {
  const [status, message] = unreadable.get(codeOf(error)) ?? [400, `The request is not valid HTTP: ${error.message}`];
  const body = JSON.stringify(replyOf(new Refusal(status, message)));
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'Content-Type: application/json; charset=utf-8',
    `Content-Length: ${Buffer.byteLength(body)}`,
    'Connection: close',
  ];
  if (socket.writable) socket.write(`${head.join('\r\n')}\r\n\r\n${body}`);
  socket.destroy();
}
