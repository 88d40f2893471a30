/** The HTTP server: its limits, and the order in which a request meets the guards and is read. */

import type { IncomingMessage } from 'node:http';
import Fastify from 'fastify';
import { ZodType } from 'zod';
import { SECOND } from '../common/clock.js';
import { codeOf, messageOf, StartupError } from '../common/errors.js';
import { stringifyJson } from '../common/json.js';
import type { Log } from '../common/log.js';
import { parseInput } from '../wire/fields.js';
import { Admission } from './admission.js';
import type { Api } from './api.js';
import { readBodies } from './body.js';
import { answerFault, answerFaults, answerUnreadableRequest } from './faults.js';
import { parseQuery, refuseUndecodableQueries } from './query.js';
import { refuseForeignRequests, type SiteOptions } from './same-site.js';
import { TrustedProxies } from './trusted-proxies.js';

export interface HttpOptions extends SiteOptions {
  port: number;
  /** Empty, or a prefix such as `/downbeat`. */
  basePath: string;
  trustedProxies: readonly string[];
  maxBodyBytes: number;
  maxRequests: number;
  clientTimeout: number;
  drainTimeout: number;
}

/** Node refuses a longer request line, so a name that is too long reaches its schema and is refused by name. */
const LONGEST_PATH_PARAMETER = 16 * 1024;
const SPARE_CONNECTIONS = 4000;

function useSchemas(api: Api): void {
  api.setValidatorCompiler(({ schema, httpPart }) => (value) => {
    try {
      const root = httpPart === 'body' && typeof (value ?? undefined) !== 'object' ? 'body' : '';
      return { value: schema instanceof ZodType ? parseInput(schema, value ?? undefined, root) : value };
    } catch (error) {
      return { error: error instanceof Error ? error : new Error(String(error)) };
    }
  });
  api.setSerializerCompiler(() => stringifyJson);
  api.setReplySerializer(stringifyJson);
}

function finishReplies(api: Api, clientTimeout: number, log: Log): void {
  api.addHook('onSend', (request, reply, _payload, done) => {
    reply.header('x-content-type-options', 'nosniff');
    // Node closes a socket that times out, which frees the reply that a stalled client is not reading.
    request.socket.setTimeout(clientTimeout);
    log.debug({ method: request.method, route: request.routeOptions.url, status: reply.statusCode }, 'Request');
    done();
  });
}

/** A URL without the prefix stays as it is, for health checks and for proxies that remove the prefix themselves. */
function withoutPrefix(url: string, prefix: string): string {
  const rest = url.slice(prefix.length);
  if (!url.startsWith(prefix) || !/^(\/|\?|$)/.test(rest)) return url;
  return rest.startsWith('/') ? rest : `/${rest}`;
}

function whyNotListening(error: unknown, { host, port }: HttpOptions): string {
  switch (codeOf(error)) {
    case 'EADDRINUSE':
      return `Port ${port} on ${host} is already in use. Stop what listens there, or choose another with --port.`;
    case 'EACCES':
      return `This user may not listen on port ${port}. Choose one above 1023 with --port.`;
    case 'EADDRNOTAVAIL':
    case 'ENOTFOUND':
    case 'EAI_AGAIN':
      return `${host} is not an address of this machine. Choose one with --host.`;
    default:
      return `Cannot listen on ${host}:${port}: ${messageOf(error)}`;
  }
}

export class HttpServer {
  readonly api: Api;
  readonly proxies: TrustedProxies;
  private readonly admission: Admission;

  constructor(
    private readonly options: HttpOptions,
    log: Log,
  ) {
    const { clientTimeout, maxBodyBytes, maxRequests, basePath } = options;
    const proxies = new TrustedProxies(options.trustedProxies);
    this.proxies = proxies;
    this.api = Fastify({
      rewriteUrl: ({ url = '/' }: IncomingMessage) => withoutPrefix(url, basePath),
      bodyLimit: maxBodyBytes,
      requestTimeout: clientTimeout,
      http: { requestTimeout: clientTimeout, connectionsCheckingInterval: Math.min(clientTimeout, 5 * SECOND) },
      forceCloseConnections: true,
      return503OnClosing: false,
      frameworkErrors: (error, _request, reply) => answerFault(error, reply, log),
      clientErrorHandler: answerUnreadableRequest,
      routerOptions: {
        maxParamLength: LONGEST_PATH_PARAMETER,
        ignoreTrailingSlash: true,
        querystringParser: parseQuery,
      },
    }).withTypeProvider();
    this.api.server.maxConnections = maxRequests + SPARE_CONNECTIONS;
    this.api.decorateRequest('actor', '');
    this.api.decorateRequest('identity', undefined);
    this.api.decorateRequest('caller', {
      getter() {
        return { actor: this.actor, address: proxies.clientOf(this.raw) };
      },
    });

    refuseForeignRequests(this.api, options);
    this.admission = new Admission(this.api, maxRequests);
    refuseUndecodableQueries(this.api);
    readBodies(this.api, maxBodyBytes);
    useSchemas(this.api);
    answerFaults(this.api, log);
    finishReplies(this.api, clientTimeout, log);
  }

  /** Binds the port and returns the URL. Requests wait until `admit`. */
  async listen(): Promise<string> {
    const { host, port, basePath } = this.options;
    await this.api.ready();
    const origin = await this.api.listen({ host, port, backlog: 4096 }).catch((error: unknown) => {
      throw new StartupError(whyNotListening(error, this.options));
    });
    return origin + basePath;
  }

  admit(): void {
    this.admission.open();
  }

  /** Refuses new requests, gives running ones until the drain timeout, and closes every connection. */
  async drain(): Promise<void> {
    await this.admission.close(this.options.drainTimeout);
    await this.api.close();
  }
}
