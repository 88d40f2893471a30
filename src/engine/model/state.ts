/** What is stored of a workflow and of its tasks. A field that is absent is empty, zero or false. */

import type { JsonObject } from '../../common/json.js';
import type { WorkflowTask } from '../../wire/definitions.js';
import type { WorkflowStatus } from '../../wire/start-request.js';
import type { TaskStatus } from '../../wire/workflow.js';
import type { Step } from './compiled-definition.js';

export interface WorkflowState extends WorkflowDetails {
  id: string;
  name: string;
  version: number;
  status: WorkflowStatus;
  correlationId?: string;
  idempotencyKey?: string;
  parentId?: string;
  rootId?: string;
  startTime: number;
  updateTime: number;
  endTime?: number;
  /** No timer is due before this. */
  wakeAt?: number;
  revision: number;
  input: JsonObject;
  output?: JsonObject;
}

/** The fields that are stored as JSON, because no query filters on them. */
export interface WorkflowDetails {
  /** Never decreases, so a late reply to a task from before a restart matches no task. */
  lastSeq: number;
  variables?: JsonObject;
  priority?: number;
  taskToDomain?: Record<string, string>;
  createdBy?: string;
  /** The parent's SUB_WORKFLOW task. */
  parentSeq?: number;
  /** The nesting depth, through parents and through the workflows that started it as their failure workflow. */
  depth?: number;
  reason?: string;
  failedSeq?: number;
  failedRefs?: string[];
  failedNames?: string[];
  /** The step that failed the workflow before it had a task; a retry schedules it again. */
  unscheduled?: Scope & { ref: string; after?: number };
  /** The latest resume or retry, from which the workflow's timeout counts. */
  revivedTime?: number;
  /** The decider reached its step limit, so the timer loop must continue at once. */
  interrupted?: boolean;
  /** A copy older than this revision cannot be brought up to date from changed tasks alone. */
  reshapedAt?: number;
  /** A test run with mocked tasks: no task is queued for workers, and no HTTP request is sent. */
  isTest?: boolean;
  /** Its inline definition was written in a schedule or a registered definition, so it may use secrets. */
  hasSavedDefinition?: boolean;
}

/** A task's position in a loop. */
export interface Scope {
  /** The seq of the innermost DO_WHILE around it. */
  loop?: number;
  iteration?: number;
}

/** One attempt at one step. `input` and `output` are replaced, never changed, except for a running loop's output. */
export interface TaskState extends TaskDetails {
  seq: number;
  step: Step;
  input: JsonObject;
  output: JsonObject;
  /** Set exactly while it can be polled. */
  queue?: string;
  /** The task definition whose concurrency limit it currently counts against. */
  countedAs?: string;
  /** Its share of the execution's `payloadSize`. */
  payloadSize?: number;
}

/** The fields that are stored as JSON, because no query filters on them. */
export interface TaskDetails extends Scope {
  status: TaskStatus;
  scheduledTime: number;
  /** The seq of the task that led to this one. */
  after?: number;
  /** What a DYNAMIC task turned out to be. */
  chosen?: string;
  /** It has ended, and the decider has handled that. */
  executed?: boolean;
  retried?: boolean;
  retryCount?: number;
  firstScheduledTime?: number;
  startTime?: number;
  updateTime?: number;
  endTime?: number;
  queuedAt?: number;
  /** When a delay, a wait or a lease is over. */
  dueAt?: number;
  startDelay?: number;
  callbackAfter?: number;
  pollCount?: number;
  workerId?: string;
  domain?: string;
  reason?: string;
  /** Set while it waits for an HTTP call or a script, which run outside transactions. */
  awaits?: JobPool;
  childId?: string;
  /** A loop's current iteration. */
  currentIteration?: number;
  /** How many of a dynamic fork's tasks have been validated, and how many scheduled. */
  validated?: number;
  forked?: number;
  secretRefs?: SecretRef[];
  /** Only a dynamic fork's tasks carry their own definition. */
  definition?: WorkflowTask;
}

/** Where a task's input refers to a secret: the path of a string, and the index of the reference in it. */
export interface SecretRef {
  name: string;
  path: string[];
  at: number;
}

export type JobPool = 'http' | 'script';

export function isOpen({ status }: TaskState): boolean {
  return status === 'SCHEDULED' || status === 'IN_PROGRESS';
}

const WATCHERS: ReadonlySet<string> = new Set(['JOIN', 'EXCLUSIVE_JOIN', 'DO_WHILE', 'FORK_JOIN_DYNAMIC']);

/** The decider checks it in each round while it is open. */
export function isWatcher({ step: { task } }: TaskState): boolean {
  return WATCHERS.has(task.type);
}

export function isSuccessful({ status }: TaskState): boolean {
  return status === 'COMPLETED' || status === 'COMPLETED_WITH_ERRORS' || status === 'SKIPPED';
}

export function isUnsuccessful(task: TaskState): boolean {
  return !isOpen(task) && !isSuccessful(task);
}

/** With the iteration, as the API shows it. */
export function referenceOf({ step, iteration }: TaskState): string {
  return iteration ? `${step.ref}__${iteration}` : step.ref;
}
