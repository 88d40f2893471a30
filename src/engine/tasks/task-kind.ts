/** What a type of task tells the decider. Every hook is pure: it changes the run through the decider, and does no I/O. */

import type { JsonObject } from '../../common/json.js';
import type { Decider } from '../decider/decider.js';
import type { Run } from '../model/run.js';
import type { TaskState } from '../model/state.js';

/** Work that is too slow for a transaction. */
export type Job =
  | { kind: 'script'; source: string; scope: JsonObject }
  | { kind: 'jq'; query: string; input: JsonObject }
  | { kind: 'http'; input: JsonObject };

export type JobResult = { ok: true; value: unknown } | { ok: false; error: string };

/** A hook that throws a Refusal fails its task for good, with that message. */
export interface TaskKind {
  /** It honours `startDelay` and the delay between retries. Others begin at once. */
  delayable?: boolean;
  /** It only steers other tasks, so a failure is never retried by itself. */
  steers?: boolean;
  /** Its input says which tasks there are to be. If it cannot, the workflow fails without them, optional or not. */
  expands?: boolean;
  /** Somebody outside owes it a reply, within the response timeout. */
  answerable?: boolean;
  /** Makes the task's input from its resolved parameters, where the two differ. */
  inputFrom?(decider: Decider, task: TaskState, parameters: JsonObject): JsonObject;
  begin(decider: Decider, task: TaskState): void;
  /** Its `dueAt` has come while it was in progress. */
  elapse?(decider: Decider, task: TaskState): void;
  /** For a task that watches others: looks at them, and says whether it did anything. */
  review?(decider: Decider, task: TaskState): boolean;
  /** Goes on after it has ended, where that is not simply the next step. */
  followUp?(decider: Decider, task: TaskState): void;
  job?: {
    describe(run: Run, task: TaskState): Job;
    accept(decider: Decider, task: TaskState, result: JobResult): void;
  };
}
