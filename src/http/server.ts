/** The HTTP server: reads requests as Conductor's clients send them, and answers faults in Conductor's shape. */

import { parse as parseQueryString } from 'node:querystring';
import Fastify from 'fastify';
import { ZodType } from 'zod';
import { InvalidInput, messageOf, Refusal } from '../errors.js';
import { parseForeignJson, stringifyJson } from '../json.js';
import type { Log } from '../log.js';
import { parseInput } from '../wire/fields.js';
import type { Api } from './api.js';

export function createHttpServer(log: Log): Api {
  const api: Api = Fastify({
    bodyLimit: 10 * 1024 * 1024,
    forceCloseConnections: true,
    routerOptions: {
      maxParamLength: 4096,
      ignoreTrailingSlash: true,
      // Clients send `sort=` for what is unset.
      querystringParser: (text) =>
        Object.fromEntries(Object.entries(parseQueryString(text)).filter(([, value]) => value)),
    },
  }).withTypeProvider();

  api.decorateRequest('actor', '');
  api.removeAllContentTypeParsers();
  api.addContentTypeParser(
    '*',
    { parseAs: 'string' },
    async (request: { routeOptions: { config: { textBody?: boolean } } }, body: string | Buffer) => {
      const text = body.toString();
      if (request.routeOptions.config.textBody) return text;
      return text.trim() === '' ? undefined : parseForeignJson(text);
    },
  );
  api.setValidatorCompiler(({ schema }) => (value) => {
    try {
      return { value: schema instanceof ZodType ? parseInput(schema, value ?? undefined) : value };
    } catch (error) {
      return { error: error instanceof Error ? error : new Error(String(error)) };
    }
  });
  api.setSerializerCompiler(() => stringifyJson);
  api.setReplySerializer(stringifyJson);
  api.setErrorHandler((error, _request, reply) => {
    const status = error instanceof Refusal ? error.status : 500;
    if (status === 500) log.error({ err: error }, 'A request failed');
    const validationErrors = error instanceof InvalidInput ? error.problems : undefined;
    return reply.code(status).send({ status, message: messageOf(error), retryable: status === 503, validationErrors });
  });
  return api;
}
