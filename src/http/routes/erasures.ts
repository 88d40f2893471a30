/** The route that erases workflows. */

import type { Caller } from '../../common/caller.js';
import * as wire from '../../wire/erasure.js';
import type { Routes } from '../api.js';
import { bareFlagsAreTrue } from '../bare-flags.js';

export function erasureRoutes(
  erase: (request: wire.ErasureRequest, caller: Caller) => Promise<wire.ErasureReport>,
): Routes {
  return (api) => {
    api.post(
      '/api/retention/erasures',
      {
        preValidation: bareFlagsAreTrue,
        schema: {
          operationId: 'eraseWorkflows',
          summary: 'Deletes finished workflows without archiving them, and clears their data from the other tables',
          tags: ['Retention'],
          querystring: wire.erasureQuery,
          body: wire.erasureRequest,
          response: { 200: wire.erasureReport },
        },
      },
      ({ query, body, caller }) => erase({ ...body, dryRun: query.dryRun || body.dryRun }, caller),
    );
  };
}
