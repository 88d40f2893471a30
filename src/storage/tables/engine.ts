/** The built-in engine's tables. A workflow's row lock guards the row, its tasks and its logs. */

import type { Generated } from 'kysely';
import type { WorkflowStatus } from '../../wire/start-request.js';

export interface EngineTables {
  workflow: {
    id: string;
    name: string;
    version: number;
    status: WorkflowStatus;
    correlation_id: string | null;
    idempotency_key: string | null;
    parent_id: string | null;
    /** The top of a sub-workflow's family. The engine locks it before any other member. */
    root_id: string | null;
    start_time: number;
    update_time: number;
    /** Null exactly while unfinished. A query says `end_time IS NOT NULL` to reach the indexes of finished ones. */
    end_time: number | null;
    /** No timer of the workflow or of its tasks is due before this. */
    wake_at: number | null;
    /** Counts the commits that changed the workflow or its tasks. */
    revision: number;
    /** Names the definition in `workflow_snapshot`; null when the start request brought one, which is in `definition`. */
    snapshot: string | null;
    /** JSON: whatever no query looks at. */
    state: string;
    output: string | null;
    input: string;
    definition: string | null;
  };
  /** A task's row is also its queue entry. */
  task: {
    workflow_id: string;
    seq: number;
    /** The workflow's revision when the task last changed. */
    revision: number;
    /** Set exactly while the task can be polled. */
    queue: string | null;
    /** The lowest is polled first. */
    queue_rank: number | null;
    /** The task definition against whose concurrency limit it counts just now. */
    counted_as: string | null;
    /** JSON: whatever no query looks at. */
    state: string;
    output: string | null;
    input: string | null;
  };
  task_log: { id: Generated<number>; workflow_id: string; seq: number; created_time: number; line: string };
  /** Registered definitions as they were when workflows started, each stored once. */
  workflow_snapshot: { hash: string; definition: string };
  /** Recent polls that a rate limit counts. */
  task_admission: { name: string; admitted_at: number; tasks: number };
  /** The latest poll of each queue. */
  task_poll: { task_type: string; domain: string; worker_id: string; polled_at: number };
}
