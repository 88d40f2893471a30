/** The scheduler's tables. The first two are shared with Conductor; what we add to them is nullable. */

import type { RecordState } from '../../wire/schedule-history.js';
import type { SlotOrigin } from '../../wire/slots.js';

interface OfSchedule {
  org_id: string;
  schedule_name: string;
}

export interface SchedulerTables {
  workflow_schedule: OfSchedule & {
    workflow_name: string;
    json_data: string;
    /** When the claim loop next acts. For most schedules this is the cursor itself. */
    next_run_time: number | null;
    /** The cursor where it differs from `next_run_time`; -1 when there is no further slot. */
    cursor_time: number | null;
    last_slot: number | null;
    backlog_time: number | null;
    /** When the admission loop next acts. */
    gate_time: number | null;
    incarnation: string | null;
    /** The counters and the other state of `StoredSchedule`, in one flat object. */
    notes_json: string | null;
    /** 1 or null. */
    paused: number | null;
    /** The name in lower case, where it is not ASCII; neither database folds other scripts reliably. */
    folded_name: string | null;
    unreadable: string | null;
    /** The fields that decide its slots. Null in a row that another program wrote. */
    timing_json: string | null;
    /** A large `json_data` without the workflow's input; null when `json_data` is small. */
    summary_json: string | null;
  };
  workflow_schedule_execution: OfSchedule & {
    execution_id: string;
    workflow_id: string | null;
    scheduled_time: number;
    execution_time: number;
    state: RecordState;
    reason: string | null;
    zone_id: string | null;
    workflow_name: string | null;
    request_json: string | null;
    cron: string | null;
    origin: SlotOrigin | null;
    lease_holder: string | null;
    /** While POLLED: when any node may take the record up. */
    lease_until: number | null;
    sent_time: number | null;
    /** While POLLED: since when its start has been failing. */
    retry_since: number | null;
    /** The schedule's, for the history row. Null in a record of format 1 or of another program. */
    incarnation: string | null;
  };
  schedule_backfill: OfSchedule & { id: string; running: number; updated_time: number; json_data: string };
  schedule_reference: OfSchedule & {
    kind: 'calendar' | 'schedule' | 'channel' | 'group';
    target: string;
    /** For a concurrency group, the limit that this schedule gives. */
    run_limit: number | null;
  };
  schedule_calendar: { org_id: string; name: string; json_data: string };
  schedule_tag: OfSchedule & { position: number; tag_key: string; tag_value: string; tag_type: string | null };
}
