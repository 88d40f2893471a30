/** Retention's tables. The rules and a few other small values are in the metadata table. */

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
  retention_legal_hold: {
    name: string;
    /** JSON. */
    hold: string;
  };
  /** What a delete finds a named hold by: each of its workflow ids, or else its correlation id, or else `*`. */
  retention_legal_hold_key: { key: string; name: string };
  retention_pass: {
    seq: Generated<number>;
    id: string;
    state: PassState;
    saved_at: number;
    /** JSON. */
    report: string;
    /** Set by any node, to make the node that runs the pass stop it. */
    stop_reason: string | null;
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
    archive_sha256: string | null;
    schedule_name: string | null;
    address: string | null;
    /** Of an erasure, whose id is in `pass_id`. */
    reason: string | null;
  };
  retention_audit: {
    id: number;
    group_id: number;
    workflow_id: string;
    status: string;
    end_time: number;
    /** Null for a root. */
    root_id: string | null;
    /** Null for a root and for its children. */
    parent_id: string | null;
    correlation_id: string | null;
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
