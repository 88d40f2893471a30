/**
 * Decides what a workflow does next. It does no I/O: it changes one execution in memory, and lists in `effects` what it
 * needs from other workflows.
 *
 * It works in rounds, as Conductor does. A round handles the tasks that have ended (a retry, the next step, or the end
 * of the workflow), and then checks the open joins and loops. No round starts while a script is running, so the order
 * of tasks does not depend on how long scripts take.
 */

import { SECOND } from '../../common/clock.js';
import { Refusal } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import type { TaskStatus } from '../../wire/workflow.js';
import type { Step } from '../model/compiled-definition.js';
import type { Execution } from '../model/execution.js';
import { MAX_PAYLOAD_SIZE, PAYLOAD_TOO_LARGE } from '../model/payload-size.js';
import { jobQueue } from '../model/queues.js';
import { isOpen, isSuccessful, type JobPool, type Scope, type TaskDetails, type TaskState } from '../model/state.js';
import { awaitedBy } from '../tasks/join.js';
import { kindOf } from '../tasks/kinds.js';
import type { Effect } from './effects.js';
import { endingAfter, endWorkflow } from './ending.js';
import { resolveFirstInput } from './inputs.js';
import { limitsOf } from './limits.js';
import { retryAutomatically } from './retries.js';
import type { Ending, Environment, TaskContext } from './task-context.js';

/** Overrides a task's resolved parameters, or its whole input. */
interface GivenInput {
  parameters?: JsonObject;
  input?: JsonObject;
}

/** Longer reasons, such as stack traces, are truncated. */
const MAX_REASON_LENGTH = 10_000;
/** Writing this many characters takes about as long as a step. */
const CHARACTERS_PER_STEP = 5000;

const endsWorkflowFirst = (task: TaskState): number =>
  Number(!isSuccessful(task) || task.step.task.type === 'TERMINATE');

export class Decider implements TaskContext {
  readonly effects: Effect[] = [];
  readonly now: number;

  constructor(
    readonly execution: Execution,
    readonly environment: Environment,
  ) {
    this.now = environment.now;
  }

  /** Takes about `limit` steps at most, and returns how many. If work is left, the timer loop continues it at once. */
  advance(limit: number): number {
    const { execution } = this;
    let steps = 0;
    let isDone = false;
    while (!isDone && steps < limit) {
      const { addedSize } = execution;
      const taken = this.canContinue() ? this.takeRound(limit - steps) : 0;
      steps += taken + Math.floor((execution.addedSize - addedSize) / CHARACTERS_PER_STEP);
      isDone = taken === 0;
    }
    const interrupted = (!isDone && this.canContinue()) || undefined;
    if (interrupted !== execution.workflow.interrupted) execution.touch();
    execution.workflow.interrupted = interrupted;
    return steps;
  }

  goTo(target: Step | undefined, from: TaskState, { loop, iteration }: Scope = from): void {
    let step = target;
    while (step && this.execution.latest(step.ref)?.status === 'SKIPPED') step = step.next;
    const existing = step && this.execution.latest(step.ref);
    if (!step || (existing && existing.loop === loop && existing.iteration === iteration)) return;
    this.schedule(step, { loop, iteration, after: from.seq });
  }

  schedule(step: Step, details: Partial<TaskDetails>, delay = step.task.startDelay * SECOND): void {
    const seq = ++this.execution.workflow.lastSeq;
    const task: TaskState = {
      seq,
      step,
      status: 'SCHEDULED',
      scheduledTime: this.now,
      input: {},
      output: {},
      ...details,
    };
    this.prepare(task, () => this.execution.add(task), delay);
  }

  /** Resolves a task's input, adds it to the execution through `place`, and starts it after the delay. */
  prepare(task: TaskState, place: () => void, delay: number, given: GivenInput = {}): void {
    const kind = kindOf(task);
    const problem = refusalIn(() => {
      if (this.execution.payloadSize > MAX_PAYLOAD_SIZE) throw new Refusal(400, PAYLOAD_TOO_LARGE);
      const parameters = given.input ?? given.parameters ?? resolveFirstInput(this.execution, task);
      task.input = given.input ?? kind.inputFrom?.(this, task, parameters) ?? parameters;
    });
    place();
    if (problem) this.finish(task, 'FAILED_WITH_TERMINAL_ERROR', { reason: problem.message });
    else if (delay > 0 && kind.delayable) {
      const seconds = Math.floor(delay / SECOND);
      this.execution.update(task, { dueAt: this.now + delay, startDelay: seconds, callbackAfter: seconds });
    } else this.begin(task);
  }

  begin(task: TaskState): void {
    this.guard(task, () => kindOf(task).begin(this, task));
  }

  /** Runs a task type's hook. A Refusal fails the task without retries. */
  guard(task: TaskState, hook: () => void): void {
    const problem = refusalIn(hook);
    if (problem) this.finish(task, 'FAILED_WITH_TERMINAL_ERROR', { reason: problem.message });
  }

  progress(task: TaskState, patch?: Partial<TaskState>): void {
    this.execution.update(task, {
      status: 'IN_PROGRESS',
      startTime: task.startTime ?? this.now,
      updateTime: this.now,
      ...patch,
    });
  }

  requestJob(task: TaskState, pool: JobPool): void {
    const queue = jobQueue(pool, pool === 'http' ? limitsOf(task)?.name : undefined);
    this.execution.update(task, { awaits: pool, queue, queuedAt: this.now, dueAt: undefined, countedAs: undefined });
  }

  finish(task: TaskState, status: TaskStatus, patch?: Partial<TaskState>): void {
    const { now } = this;
    this.execution.update(task, {
      status,
      startTime: task.startTime ?? (status === 'COMPLETED' ? now : undefined),
      updateTime: now,
      endTime: now,
      queue: undefined,
      queuedAt: undefined,
      dueAt: undefined,
      countedAs: undefined,
      awaits: undefined,
      ...patch,
      reason: patch?.reason?.slice(0, MAX_REASON_LENGTH),
    });
  }

  end(ending: Ending): void {
    endWorkflow(this, ending);
  }

  private canContinue(): boolean {
    return this.execution.workflow.status === 'RUNNING' && this.execution.scripts.size === 0;
  }

  private takeRound(limit: number): number {
    const { execution } = this;
    const first =
      execution.tasks.size === 0 ? execution.compiled.firstOf(execution.compiled.definition.tasks) : undefined;
    if (first) {
      this.schedule(first, {});
      return 1;
    }
    if (execution.ended.size > 0) return this.followUpAll(limit);
    if (execution.pending.size === 0) {
      this.end(endingAfter(execution));
      return 1;
    }
    return this.reviewWatchers(limit);
  }

  private followUpAll(limit: number): number {
    const { execution, environment } = this;
    const ended = [...execution.ended].sort((a, b) => endsWorkflowFirst(b) - endsWorkflowFirst(a) || a.seq - b.seq);
    const due = ended.slice(0, limit);
    for (const task of due) if (execution.workflow.status === 'RUNNING') this.followUp(task);
    if (execution.payloadSize > MAX_PAYLOAD_SIZE && execution.workflow.status === 'RUNNING') {
      this.end({ status: 'FAILED', reason: PAYLOAD_TOO_LARGE });
    }
    if (execution.tasks.size > environment.maxTasks && execution.workflow.status === 'RUNNING') {
      this.end({
        status: 'FAILED',
        reason: `A workflow may hold at most ${environment.maxTasks} tasks; a loop can set keepLastN`,
      });
    }
    return due.length;
  }

  private followUp(task: TaskState): void {
    const { execution } = this;
    execution.update(task, { executed: true });
    const loop = execution.task(task.loop);
    if (task.loop !== undefined && !(loop && isOpen(loop) && loop.currentIteration === task.iteration)) return;
    if (task.status === 'FAILED_WITH_TERMINAL_ERROR' && kindOf(task).expands) {
      execution.remove([task]);
      execution.workflow.unscheduled = {
        ref: task.step.ref,
        loop: task.loop,
        iteration: task.iteration,
        after: task.after,
      };
      this.end({ status: 'FAILED', reason: `Task ${task.step.ref} cannot be scheduled: ${task.reason}` });
      return;
    }
    if (!isSuccessful(task) && retryAutomatically(this, task)) return;
    const { optional, permissive } = task.step.task;
    if (!isSuccessful(task) && optional) execution.update(task, { status: 'COMPLETED_WITH_ERRORS' });
    if (!isSuccessful(task) && !permissive) {
      this.end(endingAfter(execution, task));
      return;
    }
    execution.recordInLoop(task);
    const { followUp } = kindOf(task);
    if (followUp) followUp(this, task);
    else this.goTo(task.step.next, task);
  }

  private reviewWatchers(limit: number): number {
    const { execution } = this;
    let steps = 0;
    for (const task of [...execution.watchers]) {
      this.guard(task, () => {
        steps += kindOf(task).review?.(this, task, Math.max(1, limit - steps)) ?? 0;
      });
    }
    if (steps > 0 || execution.ended.size > 0) return Math.max(steps, 1);
    return execution.watchers.size === execution.pending.size ? this.failUnreachableJoin() : 0;
  }

  /** Only joins and loops are still open, so the tasks that the innermost join waits for will never run. */
  private failUnreachableJoin(): number {
    const join = [...this.execution.watchers].find((task) => task.step.task.type.endsWith('JOIN'));
    if (!join) return 0;
    this.finish(join, 'FAILED', {
      reason: `The join waits for ${awaitedBy(this.execution, join) ?? 'a task'}, which will never run`,
    });
    return 1;
  }
}

function refusalIn(work: () => void): Refusal | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
