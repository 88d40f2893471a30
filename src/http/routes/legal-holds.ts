/** The routes for named holds. */

import { z } from 'zod';
import type { LegalHolds } from '../../retention/legal-holds.js';
import type { LegalHoldStore } from '../../retention/stores.js';
import * as wire from '../../wire/legal-holds.js';
import { emptyReply, type Routes } from '../api.js';
import { may } from '../auth/permissions.js';
import { conditionalHeaders } from '../revisions.js';

const PATH = '/api/retention/legal-holds';
const tags = ['Retention'];
const params = wire.legalHoldParams;

export function legalHoldRoutes(holds: LegalHolds, store: LegalHoldStore): Routes {
  return (api) => {
    api.get(
      PATH,
      {
        schema: {
          operationId: 'listLegalHolds',
          summary: 'Lists the named holds, by name',
          tags,
          querystring: wire.legalHoldsQuery,
          response: { 200: z.array(wire.legalHold) },
        },
      },
      ({ query }) => store.list(query.start, query.size),
    );
    api.get(
      `${PATH}/:name`,
      {
        schema: {
          operationId: 'getLegalHold',
          summary: 'Gets a named hold',
          tags,
          params,
          response: { 200: wire.legalHold },
        },
      },
      ({ params }) => holds.get(params.name),
    );
    api.put(
      `${PATH}/:name`,
      {
        schema: {
          operationId: 'saveLegalHold',
          summary: 'Keeps every workflow that matches all the conditions, including those that start later',
          description: 'Replaces a hold of the same name. With `If-None-Match: *` it answers 412 instead.',
          tags,
          params,
          headers: conditionalHeaders.pick({ 'if-none-match': true }),
          body: wire.legalHoldRequest,
          response: { 200: wire.savedLegalHold },
        },
      },
      (request) =>
        holds.save(request.params.name, request.body, request.caller, {
          createOnly: request.headers['if-none-match']?.trim() === '*',
          mayNarrow: may(request, 'admin'),
        }),
    );
    api.delete(
      `${PATH}/:name`,
      {
        schema: {
          operationId: 'releaseLegalHold',
          summary: 'Releases a named hold',
          tags,
          params,
          response: { 200: emptyReply },
        },
      },
      async ({ params, caller }, reply) => {
        await holds.release(params.name, caller);
        return reply.send();
      },
    );
  };
}
