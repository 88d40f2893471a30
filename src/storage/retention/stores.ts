/** Retention's stores, on one database. */

import type { RetentionStores } from '../../retention/stores.js';
import type { Database } from '../database.js';
import { SqlAuditStore } from './audit-store.js';
import { SqlHoldStore } from './hold-store.js';
import { SqlLegalHoldStore } from './legal-hold-store.js';
import { SqlNoteStore } from './note-store.js';
import { type PassListener, SqlPassStore } from './pass-store.js';
import { sqlRuleStore } from './rule-store.js';
import { unsettledAmong } from './unsettled-runs.js';

export function retentionStores(database: Database, onPassEnded?: PassListener): RetentionStores {
  return {
    rules: sqlRuleStore(database),
    holds: new SqlHoldStore(database),
    legalHolds: new SqlLegalHoldStore(database),
    audit: new SqlAuditStore(database),
    passes: new SqlPassStore(database, onPassEnded),
    notes: new SqlNoteStore(database),
    unsettledAmong: (members) => unsettledAmong(database, members),
    reclaimSpace: () => database.reclaimSpace(),
  };
}
