/** Reads the change log, and deletes entries that are older than its retention. Each feature's store writes it. */

import { type Clock, DAY, HOUR } from '../common/clock.js';
import type { TrustedTime } from '../common/clock-guard.js';
import { Loop } from '../common/lifecycle.js';
import { type Batches, batchesToRead, mapBatches } from '../common/lists.js';
import type { Log } from '../common/log.js';
import type { ChangeEntry, ChangeQuery } from '../wire/changes.js';

export interface ChangeStore {
  /** The ids of up to `limit` matching entries, newest first, each with its size in bytes. */
  find(orgId: string, query: ChangeQuery, limit: number, signal?: AbortSignal): Promise<Map<number, number>>;
  /** Newest first. */
  read(ids: readonly number[]): Promise<ChangeEntry[]>;
  /** Deletes one batch of older entries. Returns whether there were any. */
  prune(before: number): Promise<boolean>;
}

export interface ChangeLogParts {
  store: ChangeStore;
  /** 0 keeps entries for ever. */
  retentionDays: number;
  clock: Clock;
  clockGuard: TrustedTime;
  log: Log;
}

export class ChangeLog {
  readonly pruner: Loop;

  constructor(private readonly parts: ChangeLogParts) {
    const { store, retentionDays, clock, clockGuard, log } = parts;
    const tick = async (): Promise<number> =>
      retentionDays > 0 && (await store.prune((await clockGuard.trustedNow()) - retentionDays * DAY)) ? 0 : HOUR;
    this.pruner = new Loop({ name: 'change-log-pruner', clock, log, tick });
  }

  async search(
    orgId: string,
    query: ChangeQuery,
    signal?: AbortSignal,
  ): Promise<{ results: Batches<ChangeEntry>; next: string | undefined }> {
    const { store } = this.parts;
    const sizes = await store.find(orgId, query, query.size + 1, signal);
    const ids = [...sizes.keys()].slice(0, query.size);
    const batches = batchesToRead(ids, Number, async () => sizes);
    const next = sizes.size > ids.length ? String(ids.at(-1)) : undefined;
    return { results: mapBatches(batches, (batch) => store.read(batch)), next };
  }
}
