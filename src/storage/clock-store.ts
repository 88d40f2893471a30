/** The last time that any node saw, and the jumps of the clock that are not yet trusted. */

import { z } from 'zod';
import type { ClockRecord, ClockStore } from '../common/clock-guard.js';
import type { Database, Sql } from './database.js';
import { readMetadata, writeMetadata } from './metadata.js';

const KEY = 'clock';

const clockRecord = z.object({ lastSeen: z.number(), jumps: z.array(z.object({ size: z.number(), age: z.number() })) });

/** A database of format 1 has no record. Its latest workflow or pass shows when it was last used. */
async function inferRecord({ query }: Sql): Promise<ClockRecord | undefined> {
  const finished = query.selectFrom('workflow').select('end_time as time').where('end_time', 'is not', null);
  const passes = query.selectFrom('retention_pass').select('saved_at as time');
  const latest = [
    ...(await finished.orderBy('end_time', 'desc').limit(1).execute()),
    ...(await passes.orderBy('seq', 'desc').limit(1).execute()),
  ];
  return latest.length > 0 ? { lastSeen: Math.max(...latest.map(({ time }) => time ?? 0)), jumps: [] } : undefined;
}

export function clockStore(database: Database): ClockStore {
  return {
    update: (change) =>
      database.transaction(async (tx) => {
        await tx.serializeOn(KEY);
        const stored = await readMetadata(tx, KEY);
        const record = change(stored ? clockRecord.parse(JSON.parse(stored)) : await inferRecord(tx));
        await writeMetadata(tx, KEY, JSON.stringify(record));
        return record;
      }),
  };
}
