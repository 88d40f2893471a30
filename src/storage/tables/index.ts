/** Every table, as the stores see it. */

import type { AlertTables } from './alerts.js';
import type { ChangeLogTables } from './change-log.js';
import type { EngineTables } from './engine.js';
import type { MetadataTables } from './metadata.js';
import type { RetentionTables } from './retention.js';
import type { RunHistoryTables } from './run-history.js';
import type { SchedulerTables } from './scheduler.js';

export interface Tables
  extends SchedulerTables,
    RunHistoryTables,
    AlertTables,
    ChangeLogTables,
    EngineTables,
    MetadataTables,
    RetentionTables {
  /** Metadata about the installation, such as its format version. */
  downbeat_fact: { name: string; value: string };
  /** A token that was logged out, by its hash. */
  revoked_token: { id: string; expiry_time: number };
}
