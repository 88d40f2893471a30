/** The definitions that workflows started with. A snapshot is never changed or deleted, so it can be cached. */

import { LRUCache } from 'lru-cache';
import { stringifyJson } from '../../common/json.js';
import { CompiledDefinition } from '../../engine/model/compiled-definition.js';
import type { Row, Sql } from '../database.js';
import { decoding, stored } from './rows.js';

const CACHED_CHARACTERS = 16_000_000;

export class Snapshots {
  /** Only ones that are known to be committed. */
  private readonly known = new LRUCache<string, CompiledDefinition>({ maxSize: CACHED_CHARACTERS });

  async definitionOf(sql: Sql, { id, snapshot, definition }: Row<'workflow'>): Promise<CompiledDefinition> {
    if (snapshot === null) return decoding(id, () => new CompiledDefinition(stored(definition ?? '')));
    return this.known.get(snapshot) ?? this.read(sql, snapshot, id);
  }

  async store(tx: Sql, definitions: ReadonlySet<CompiledDefinition>): Promise<void> {
    const rows = [...definitions].flatMap(({ hash, definition }) =>
      hash && !this.known.has(hash) ? [{ hash, definition: stringifyJson(definition) }] : [],
    );
    // In one order everywhere, since an insert waits for another transaction that has inserted the same.
    rows.sort((a, b) => (a.hash < b.hash ? -1 : 1));
    await tx.insertMany('workflow_snapshot', rows, 'ignore');
  }

  private async read(sql: Sql, hash: string, workflowId: string): Promise<CompiledDefinition> {
    const row = await sql.query
      .selectFrom('workflow_snapshot')
      .select('definition')
      .where('hash', '=', hash)
      .executeTakeFirst();
    const definition = row?.definition ?? '';
    const compiled = decoding(workflowId, () => new CompiledDefinition(stored(definition), hash));
    this.known.set(hash, compiled, { size: Math.min(definition.length, CACHED_CHARACTERS) });
    return compiled;
  }
}
