/** Retention's tables. Rules, and a few other small things, are facts. */

import type { Generated } from 'kysely';
import type { AuditEntry, PassState } from '../../wire/retention.js';

export interface RetentionTables {
  lock_lease: { name: string; holder: string; expires_at: number };
  retention_hold: {
    workflow_id: string;
    workflow_name: string;
    reason: string;
    created_at: number;
    created_by: string;
  };
  retention_pass: {
    seq: Generated<number>;
    id: string;
    state: PassState;
    saved_at: number;
    /** JSON. */
    report: string;
  };
  /** What a run of audit entries has in common. Searches read these, and so stay quick over millions of entries. */
  retention_audit_group: {
    /** Its entries are numbered from this on. */
    id: number;
    size: number;
    workflow_name: string;
    deleted_at: number;
    deleted_by: AuditEntry['by'];
    actor: string;
    pass_id: string | null;
    rule: string | null;
    archive: string | null;
  };
  retention_audit: {
    id: number;
    group_id: number;
    workflow_id: string;
    status: string;
    end_time: number;
    /** Null for a root. */
    root_id: string | null;
  };
  /** Members being deleted from an attached server. */
  retention_note: {
    workflow_id: string;
    root_id: string;
    /** Parents come before their children. */
    place: number;
    deleted_by: AuditEntry['by'];
    busy_until: number;
    /** JSON. */
    note: string;
  };
}
