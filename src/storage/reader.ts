/**
 * The query builder behind `Database.reader`. Only a few of its statements run at once, so requests leave connections
 * and processor time for firing. A statement whose caller has gone is not started.
 */

import {
  type CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  DummyDriver,
  Kysely,
  type QueryResult,
} from 'kysely';
import pLimit from 'p-limit';
import { Cancelled } from '../common/errors.js';
import type { Tables } from './tables/index.js';

export type Read = <Row>(query: CompiledQuery, signal: AbortSignal | undefined) => Promise<QueryResult<Row>>;

export function readers(dialect: Dialect, atOnce: number, read: Read): (signal?: AbortSignal) => Kysely<Tables> {
  const limit = pLimit(atOnce);
  return (signal) => {
    const refuseIfGone = (): void => {
      if (signal?.aborted) throw new Cancelled();
    };
    const connection: DatabaseConnection = {
      async executeQuery<Row>(query: CompiledQuery) {
        if (!['SelectQueryNode', 'RawNode'].includes(query.query.kind)) throw new Error('A reader cannot write');
        refuseIfGone();
        return limit(() => {
          refuseIfGone();
          return read<Row>(query, signal).finally(refuseIfGone);
        });
      },
      streamQuery() {
        throw new Error('Stores read in pages, not streams');
      },
    };
    const driver = Object.assign(new DummyDriver(), {
      acquireConnection: async () => connection,
      beginTransaction: () => Promise.reject(new Error('A reader has no transactions, and cannot write')),
    });
    return new Kysely({ dialect: { ...dialect, createDriver: () => driver } });
  };
}
