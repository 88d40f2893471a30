/** Retention's stores, on one database. */

import type { RetentionStores } from '../../retention/stores.js';
import type { Database } from '../database.js';
import { readMetadata, writeMetadata } from '../metadata.js';
import { SqlAuditStore } from './audit-store.js';
import { SqlHoldStore } from './hold-store.js';
import { SqlNoteStore } from './note-store.js';
import { SqlPassStore } from './pass-store.js';
import { storedJson } from './stored-json.js';

const RULES = 'retention-rules';

export function retentionStores(database: Database): RetentionStores {
  return {
    rules: {
      read: async () => storedJson((await readMetadata(database, RULES)) ?? '[]'),
      save: (rules) => writeMetadata(database, RULES, JSON.stringify(rules)),
    },
    holds: new SqlHoldStore(database),
    audit: new SqlAuditStore(database),
    passes: new SqlPassStore(database),
    notes: new SqlNoteStore(database),
    reclaimSpace: () => database.reclaimSpace(),
  };
}
