/** Stops a reader's statements once its caller has gone. */

import type { Kysely } from 'kysely';
import { Cancelled } from '../common/errors.js';
import type { Tables } from './tables/index.js';

export function cancellable(query: Kysely<Tables>, signal: AbortSignal | undefined): Kysely<Tables> {
  if (!signal) return query;
  return query.withPlugin({
    transformQuery({ node }) {
      if (signal.aborted) throw new Cancelled();
      return node;
    },
    transformResult: async ({ result }) => result,
  });
}
