/** What the engine needs of a database. */

import { messageOf, Refusal } from '../common/errors.js';
import type { Page } from '../wire/replies.js';
import type { Operator } from '../wire/search-query.js';
import type { WorkflowStatus } from '../wire/start-request.js';
import type { PollData } from '../wire/task-requests.js';
import type { Limits } from './decider/limits.js';
import type { TaskKey } from './model/ids.js';
import type { Run } from './model/run.js';

/** What is stored of a workflow, or of one of its tasks, cannot be read. Any read of a run may throw it. */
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
  /** The first tasks of a queue that no other transaction is taking; fewer than `count` when they are large. */
  head(queue: string, count: number): Promise<TaskKey[]>;
  /** Locks workflows, each after the root of its family, and gives them with their tasks. Ask for each only once. */
  lock(ids: readonly string[]): Promise<Run[]>;
  existing(ids: readonly string[]): Promise<Set<string>>;
  /** For each key that has one, a workflow of that name. Until the commit, nobody else starts one with any key. */
  keyHolders(name: string, keys: readonly string[], among: 'all' | 'unfinished'): Promise<Map<string, string>>;
  /** How many more tasks the limits allow. Until the commit, nobody else takes one under them. */
  room(limits: Limits, now: number): Promise<number>;
  noteAdmitted(limits: Limits, now: number, count: number): Promise<void>;
  addLogs(task: TaskKey, lines: readonly LogLine[]): Promise<void>;
  /** Writes the runs' changes; a run at revision 0 is new. Call it once, last. */
  save(runs: readonly Run[]): Promise<void>;
}

export interface RunStore {
  /** `work` is run again after a deadlock, or when another node has just stored a workflow with the same id. */
  transaction<Result>(work: (tx: EngineTransaction) => Promise<Result>): Promise<Result>;
  /** The workflows that wake first, due or not; fewer than `count` when they are large. */
  nextToWake(count: number): Promise<{ id: string; wakeAt: number }[]>;
  postponeWake(id: string, until: number): Promise<void>;
  /** Takes a damaged workflow's tasks out of queues and limits, and wakes it at `until`. Says whether there were any. */
  setAside(id: string, until: number): Promise<boolean>;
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
  /** In the order of `ids`; one that names nothing is left out. */
  read(ids: readonly string[], withTasks: boolean): Promise<Run[]>;
  /** The run holds that task, if it exists, and perhaps no other. */
  readWithTask(key: TaskKey): Promise<Run | undefined>;
  statuses(ids: readonly string[]): Promise<Map<string, WorkflowStatus>>;
  /** The bytes that `read` would fetch for each, found without fetching them. */
  sizes(ids: readonly string[], withTasks: boolean): Promise<Map<string, number>>;
  /** Ids. */
  search(search: Search): Promise<Page<string>>;
  logs(task: TaskKey): Promise<LogLine[]>;
}

export interface QueueStore {
  isStocked(queue: string): Promise<boolean>;
  /** Empty queues are left out. Without names, all the workers' queues. */
  sizes(queues?: readonly string[]): Promise<Map<string, number>>;
  stockedJobQueues(): Promise<string[]>;
  /** Hears of tasks queued on any node. It may miss some. Answers with a function that stops listening. */
  onQueued(listener: (queue: string) => void): () => void;
  /** Also forgets polls before `forgetBefore`. */
  savePolls(polls: readonly PollData[], forgetBefore: number): Promise<void>;
  pollsSince(time: number): Promise<PollData[]>;
}
