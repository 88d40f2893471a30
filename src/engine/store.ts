/** What the engine needs of a database. */

import { messageOf, Refusal } from '../common/errors.js';
import type { Page } from '../wire/replies.js';
import type { Operator } from '../wire/search-query.js';
import type { WorkflowStatus } from '../wire/start-request.js';
import type { PollData } from '../wire/task-requests.js';
import type { Limits } from './decider/limits.js';
import type { Execution } from './model/execution.js';
import type { TaskKey } from './model/ids.js';
import type { WorkflowState } from './model/state.js';

/** A stored workflow or task cannot be parsed. Any read of an execution may throw this. */
export class DamagedWorkflow extends Refusal {
  constructor(
    readonly workflowId: string,
    cause: unknown,
  ) {
    // A parser's message quotes the stored text, which may hold secrets.
    const why = cause instanceof SyntaxError ? 'it is not JSON' : messageOf(cause);
    super(500, `Workflow ${workflowId} is damaged in the database (${why}); restore it, or terminate and remove it`);
  }
}

export interface LogLine {
  line: string;
  createdTime: number;
}

export interface EngineTransaction {
  /**
   * The first tasks of a queue, skipping families that another transaction has locked; fewer than `count` when they are
   * large. It locks their root workflows, and never waits.
   */
  head(queue: string, count: number): Promise<TaskKey[]>;
  /** Locks workflows, roots first, and returns them with their tasks. Request each id only once. */
  lock(ids: readonly string[]): Promise<Execution[]>;
  existing(ids: readonly string[]): Promise<Set<string>>;
  /**
   * Maps each key that is in use to a workflow of that name. Blocks other keyed starts of that name until the commit.
   */
  keyHolders(name: string, keys: readonly string[], among: 'all' | 'unfinished'): Promise<Map<string, string>>;
  /** How many more tasks the limits allow. Blocks other claims under these limits until the commit. */
  capacityLeft(limits: Limits, now: number): Promise<number>;
  noteAdmitted(limits: Limits, now: number, count: number): Promise<void>;
  addLogs(task: TaskKey, lines: readonly LogLine[]): Promise<void>;
  /** Writes the changes. An execution at revision 0 is new. Call it once, last. */
  save(executions: readonly Execution[]): Promise<void>;
}

export interface ExecutionStore {
  /** `work` is run again after a deadlock, or when another node has just stored a workflow with the same id. */
  transaction<Result>(work: (tx: EngineTransaction) => Promise<Result>): Promise<Result>;
  /** The workflows that wake first, due or not; fewer than `count` when they are large. */
  nextToWake(count: number): Promise<{ id: string; wakeAt: number }[]>;
  /** Some of the workflows that last changed after `time`, and that wake after it. */
  sleepingSince(time: number, count: number): Promise<string[]>;
  setWakeTime(id: string, time: number): Promise<void>;
  /** Takes a damaged workflow's tasks out of queues and limits, and wakes it at `until`. Returns whether it had any. */
  quarantine(id: string, until: number): Promise<boolean>;
  /** Unless the workflow has ended, marks its family's unfinished members as terminated, without reading them. */
  abandonFamily(id: string, now: number): Promise<void>;
}

export type SearchField =
  | 'workflowId'
  | 'workflowType'
  | 'version'
  | 'status'
  | 'correlationId'
  | 'idempotencyKey'
  | 'parentWorkflowId'
  | 'startTime'
  | 'updateTime'
  | 'endTime';

/** Empty text stands for an unset field. */
export interface Filter {
  field: SearchField;
  operator: Operator;
  values: string[] | number[];
}

export interface Search {
  filters: Filter[];
  /** A workflow's id, name or correlation id. */
  text?: string;
  order: { field: SearchField; descending: boolean }[];
  start: number;
  size: number;
}

export interface WorkflowReader {
  /** In the order of `ids`. Unknown ids are left out. */
  read(ids: readonly string[], withTasks: boolean): Promise<Execution[]>;
  /** As `read`, but inputs, outputs and definitions are not fetched: `input` is empty. */
  summaries(ids: readonly string[]): Promise<WorkflowState[]>;
  /** The execution contains that task if it exists, and possibly no other. */
  readWithTask(key: TaskKey): Promise<Execution | undefined>;
  statuses(ids: readonly string[]): Promise<Map<string, WorkflowStatus>>;
  /** The bytes that `read` would fetch for each, found without fetching them. */
  sizes(ids: readonly string[], withTasks: boolean): Promise<Map<string, number>>;
  /** Returns ids. */
  search(search: Search, signal?: AbortSignal): Promise<Page<string>>;
  logs(task: TaskKey): Promise<LogLine[]>;
}

export interface QueueStore {
  /** The workflow of the queue's first task. Undefined when the queue is empty. */
  firstWorkflow(queue: string): Promise<string | undefined>;
  /** Empty queues are left out. Without names, all the workers' queues. */
  sizes(queues?: readonly string[]): Promise<Map<string, number>>;
  nonEmptyJobQueues(): Promise<string[]>;
  /** Notifies of tasks queued on any node, but may miss some. Returns a function that stops listening. */
  onQueued(listener: (queue: string) => void): () => void;
  /** Also forgets polls before `forgetBefore`. */
  savePolls(polls: readonly PollData[], forgetBefore: number): Promise<void>;
  pollsSince(time: number): Promise<PollData[]>;
}
