/** The OpenAPI document at /api-docs and Swagger UI at /swagger-ui/, made on first request from the routes' schemas. */

import swagger from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import { jsonSchemaTransform, jsonSchemaTransformObject } from 'fastify-type-provider-zod';
import type { OpenAPIV3_1 } from 'openapi-types';
import { ZodType } from 'zod';
import { isJsonObject } from '../common/json.js';
import { ROLES, ROLES_WITH } from '../wire/access.js';
import { errorReply } from '../wire/replies.js';
import type { Api } from './api.js';
import { accessOf } from './auth/permissions.js';
import type { ServerInfo } from './routes/info.js';

const errorOf = (description: string): object => ({
  description,
  content: { 'application/json': { schema: errorReply } },
});

const ERROR_REPLIES = {
  '4XX': errorOf('The request was refused; the message says why'),
  '5XX': errorOf('The request failed; `retryable` says whether it may succeed later'),
};

/** The library marks every body as required, and lists an input and an output form of each schema, used or not. */
function tidy(document: Partial<OpenAPIV3_1.Document>, withOptionalBody: ReadonlySet<unknown>): void {
  for (const operation of Object.values(document.paths ?? {}).flatMap((path) => Object.values(path ?? {}))) {
    if (!isJsonObject(operation) || !('requestBody' in operation) || !isJsonObject(operation.requestBody)) continue;
    Object.assign(operation.requestBody, { required: !withOptionalBody.has(operation.operationId) });
  }
  const schemas = document.components?.schemas ?? {};
  const namedIn = (part: unknown): string[] =>
    JSON.stringify(part ?? {}).match(/(?<=#\/components\/schemas\/)[^"/]+/g) ?? [];
  const used = new Set(namedIn(document.paths));
  for (const name of used) for (const inner of namedIn(schemas[name])) used.add(inner);
  for (const name of Object.keys(schemas)) if (!used.has(name)) delete schemas[name];
}

/** Call it before any route is registered. A route without an `operationId` is left out. */
export async function serveOpenApi(api: Api, { version, authentication }: ServerInfo, basePath: string): Promise<void> {
  const withOptionalBody = new Set<unknown>();
  await api.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Downbeat', version, description: 'A cron scheduler and history cleaner for Conductor workflows' },
      ...(basePath && { servers: [{ url: basePath }] }),
      components: { securitySchemes: { token: { type: 'apiKey', in: 'header', name: 'X-Authorization' } } },
      security: authentication ? [{ token: [] }] : [],
    },
    transform: ({ schema: given, ...route }) => {
      if (!given?.operationId) return { url: route.url, schema: { hide: true } };
      if (given.body instanceof ZodType && given.body.safeParse(undefined).success) {
        withOptionalBody.add(given.operationId);
      }
      const response = { ...(isJsonObject(given.response) ? given.response : {}), ...ERROR_REPLIES };
      const access = accessOf({ ...route.route, schema: given });
      const security = access === 'open' ? { security: [] } : {};
      const roles = authentication &&
        access &&
        access !== 'open' && { 'x-roles': access === 'logged-in' ? ROLES : ROLES_WITH[access] };
      return jsonSchemaTransform({ ...route, schema: { ...given, ...security, ...roles, response } });
    },
    transformObject: (given) => {
      const document = jsonSchemaTransformObject(given);
      tidy(document as Partial<OpenAPIV3_1.Document>, withOptionalBody);
      return document;
    },
  });
  await api.register(swaggerUi, {
    routePrefix: '/swagger-ui',
    indexPrefix: basePath,
    theme: { title: 'Downbeat API' },
  });
  api.get('/api-docs', async () => api.swagger());
}
