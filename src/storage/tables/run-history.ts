/** The run history and what is derived from it. `scheduler/history/row.ts` explains the columns of the first. */

import type { RunState } from '../../scheduler/history/row.js';
import type { Problem } from '../../wire/runs.js';
import type { OverlapRule } from '../../wire/schedule-policy.js';
import type { SkipReason, SlotOrigin } from '../../wire/slots.js';

interface OfSchedule {
  org_id: string;
  schedule_name: string;
}

export interface RunHistoryTables {
  schedule_history: OfSchedule & {
    execution_id: string;
    incarnation: string;
    slot: number;
    created_time: number;
    origin: SlotOrigin;
    state: RunState;
    workflow_name: string | null;
    workflow_id: string | null;
    zone_id: string | null;
    backfill_id: string | null;
    start_time: number | null;
    end_time: number | null;
    skip_reason: SkipReason | null;
    last_slot: number | null;
    slot_count: number | null;
    overlap: OverlapRule | null;
    concurrency_group: string | null;
    /** 1 until `pauseAfterFailures` has counted the outcome, then 0. Null if that policy does not apply. */
    uncounted: number | null;
    over_timeout: number | null;
    revived_time: number | null;
    check_time: number | null;
    failed_task: string | null;
    reason: string | null;
  };
  /** The history is complete from this slot on. A schedule has no row until something of it is pruned. */
  schedule_history_start: OfSchedule & { complete_from: number };
  /** Why a schedule needs attention. It may have several reasons. */
  schedule_problem: OfSchedule & {
    problem: Problem;
    since: number;
    execution_id: string | null;
    reason: string | null;
  };
  /** A request that came with an `Idempotency-Key`. `result_ids` has one id on each line. */
  schedule_request: OfSchedule & { request_key: string; fingerprint: string; result_ids: string; created_time: number };
}
