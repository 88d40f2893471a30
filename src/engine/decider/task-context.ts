/** What a task type can do to its workflow. The decider implements it, so task types do not import the decider. */

import type { JsonObject } from '../../common/json.js';
import type { FinalStatus } from '../../wire/start-request.js';
import type { TaskStatus } from '../../wire/workflow.js';
import type { Catalog } from '../metadata/catalog.js';
import type { Step } from '../model/compiled-definition.js';
import type { Execution } from '../model/execution.js';
import type { JobPool, Scope, TaskDetails, TaskState } from '../model/state.js';
import type { Effect } from './effects.js';

/** What a decision may read besides its own workflow. */
export interface Environment {
  now: number;
  catalog: Catalog;
  maxTasks: number;
  /** Whether a worker has polled that domain recently. */
  isPolled(taskType: string, domain: string): boolean;
}

export interface Ending {
  status: FinalStatus;
  reason?: string;
  /** Replaces the definition's `outputParameters`. */
  output?: JsonObject;
  failedTask?: TaskState;
  /** Ended by request, which does not start the `failureWorkflow`. */
  requested?: boolean;
}

export interface TaskContext {
  readonly execution: Execution;
  readonly environment: Environment;
  readonly now: number;
  readonly effects: Effect[];
  /** Schedules a step, unless this iteration already has it. Steps that were skipped by request are passed over. */
  goTo(target: Step | undefined, from: TaskState, scope?: Scope): void;
  /** Adds a task. `delay` is in milliseconds, and replaces the step's `startDelay`. */
  schedule(step: Step, details: Partial<TaskDetails>, delay?: number): void;
  begin(task: TaskState): void;
  /** Marks the task IN_PROGRESS. */
  progress(task: TaskState, patch?: Partial<TaskState>): void;
  /** Queues the task's HTTP call or script. */
  requestJob(task: TaskState, pool: JobPool): void;
  finish(task: TaskState, status: TaskStatus, patch?: Partial<TaskState>): void;
  /** Ends the workflow. */
  end(ending: Ending): void;
}
