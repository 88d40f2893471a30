/** Conductor's routes that the built-in engine does not serve. Each answers 501, so that no other route catches it. */

import type { FastifyRequest, HTTPMethods } from 'fastify';
import { Refusal } from '../../common/errors.js';
import type { Routes } from '../api.js';

const ALL: HTTPMethods[] = ['GET', 'POST', 'PUT', 'DELETE'];

/** Everything under these is Conductor's. */
const AREAS = [
  'a2a',
  'admin',
  'agent',
  'environment',
  'event',
  'external',
  'files',
  'providers',
  'queue',
  'secrets',
  'skills',
];

const ROUTES: [HTTPMethods | HTTPMethods[], string][] = [
  ...AREAS.flatMap((area): [HTTPMethods[], string][] => [
    [ALL, `/${area}`],
    [ALL, `/${area}/*`],
  ]),
  ['GET', '/tasks/search'],
  ['GET', '/tasks/search-v2'],
  ['GET', '/tasks/externalstoragelocation'],
  ['GET', '/tasks/external-storage-location'],
  ['POST', '/tasks/queue/requeue/:taskType'],
  ['POST', '/tasks/:workflowId/:status/signal'],
  ['POST', '/tasks/:workflowId/:status/signal/sync'],
  ['GET', '/workflow/search-v2'],
  ['GET', '/workflow/search-by-tasks'],
  ['GET', '/workflow/search-by-tasks-v2'],
  ['GET', '/workflow/externalstoragelocation'],
  ['GET', '/workflow/external-storage-location'],
  ['POST', '/workflow/:workflowId/resetcallbacks'],
  ['POST', '/workflow/:workflowId/messages'],
];

async function refuse({ method, url }: FastifyRequest): Promise<never> {
  throw new Refusal(
    501,
    `The built-in engine does not serve ${method} ${url.replace(/\?.*/s, '')}. ` +
      'It needs an attached Conductor: downbeat serve --conductor URL',
  );
}

export const conductorOnlyRoutes: Routes = (api) => {
  for (const [method, path] of ROUTES) {
    // Refused before parsing, so that the answer does not depend on the body.
    api.route({
      method,
      url: `/api${path}`,
      schema: { hide: true },
      config: { permissionOf: () => 'read' },
      preParsing: refuse,
      handler: refuse,
    });
  }
};
