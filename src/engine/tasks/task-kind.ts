/** The contract of a task type. Hooks change the execution through the context, and do no I/O. */

import type { JsonObject } from '../../common/json.js';
import type { TaskContext } from '../decider/task-context.js';
import type { Redaction } from '../http-call/http-caller.js';
import type { Execution } from '../model/execution.js';
import type { TaskState } from '../model/state.js';
import type { Secrets } from '../secrets/secrets.js';

/** Work that is too slow for a transaction. */
export type Job =
  | { kind: 'script'; source: string; scope: JsonObject }
  | { kind: 'jq'; query: string; input: JsonObject }
  | { kind: 'http'; input: JsonObject; redaction: Redaction };

export type JobResult = { ok: true; value: unknown } | { ok: false; error: string };

/** A hook that throws a Refusal fails its task with that message, without retries. */
export interface TaskKind {
  /** It honours `startDelay` and the delay between retries. Others begin at once. */
  delayable?: boolean;
  /** It only directs other tasks, so it is never retried automatically. */
  isControlFlow?: boolean;
  /** It creates other tasks from its input. If that fails, the workflow fails, even if the task is optional. */
  expands?: boolean;
  /** `responseTimeoutSeconds` applies while it is in progress. */
  hasResponseTimeout?: boolean;
  /** Makes the task's input from its resolved parameters, where the two differ. */
  inputFrom?(context: TaskContext, task: TaskState, parameters: JsonObject): JsonObject;
  begin(context: TaskContext, task: TaskState): void;
  /** Its `dueAt` has come while it was in progress. */
  elapse?(context: TaskContext, task: TaskState): void;
  /**
   * Called in each round while a join, loop or dynamic fork is open. Takes about `limit` steps at most, and returns how
   * many.
   */
  review?(context: TaskContext, task: TaskState, limit: number): number;
  /** Schedules what follows the task. The default is the next step. */
  followUp?(context: TaskContext, task: TaskState): void;
  job?: {
    describe(execution: Execution, task: TaskState, secrets: Secrets): Job;
    accept(context: TaskContext, task: TaskState, result: JobResult): void;
  };
}
