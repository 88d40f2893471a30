/** Definitions as workflows started with them. A snapshot never changes or goes, so it can be kept in memory. */

import { LRUCache } from 'lru-cache';
import { stringifyJson } from '../../common/json.js';
import { Blueprint } from '../../engine/model/blueprint.js';
import type { Row, Sql } from '../database.js';
import { decoding, stored } from './rows.js';

const CACHED_CHARACTERS = 16_000_000;

export class Snapshots {
  /** Only ones that are known to be committed. */
  private readonly known = new LRUCache<string, Blueprint>({ maxSize: CACHED_CHARACTERS });

  async blueprintOf(sql: Sql, { id, snapshot, definition }: Row<'workflow'>): Promise<Blueprint> {
    if (snapshot === null) return decoding(id, () => new Blueprint(stored(definition ?? '')));
    return this.known.get(snapshot) ?? this.read(sql, snapshot, id);
  }

  async store(tx: Sql, blueprints: ReadonlySet<Blueprint>): Promise<void> {
    const rows = [...blueprints].flatMap(({ hash, definition }) =>
      hash && !this.known.has(hash) ? [{ hash, definition: stringifyJson(definition) }] : [],
    );
    // In one order everywhere, since an insert waits for another transaction that has inserted the same.
    rows.sort((a, b) => (a.hash < b.hash ? -1 : 1));
    await tx.insertMany('workflow_snapshot', rows, 'ignore');
  }

  private async read(sql: Sql, hash: string, workflowId: string): Promise<Blueprint> {
    const row = await sql.query
      .selectFrom('workflow_snapshot')
      .select('definition')
      .where('hash', '=', hash)
      .executeTakeFirst();
    const definition = row?.definition ?? '';
    const blueprint = decoding(workflowId, () => new Blueprint(stored(definition), hash));
    this.known.set(hash, blueprint, { size: Math.min(definition.length, CACHED_CHARACTERS) });
    return blueprint;
  }
}
