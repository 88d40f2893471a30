/**
 * Decides what a workflow does next. It is pure: it changes one run in memory, at one given instant, and lists in
 * `effects` whatever it needs from outside.
 *
 * It works in rounds, as Conductor does. A round follows up the tasks that have ended (a retry, the next step, or the
 * end of the workflow), and then lets joins and loops look at the result. No round begins while a script is running, so
 * branches keep in step however long scripts take.
 */

import { SECOND } from '../../common/clock.js';
import { Refusal } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import type { TaskStatus } from '../../wire/workflow.js';
import type { Catalog } from '../metadata/catalog.js';
import type { Step } from '../model/blueprint.js';
import { jobQueue } from '../model/queues.js';
import type { Run } from '../model/run.js';
import { isOpen, isSuccessful, type JobPool, type Scope, type TaskDetails, type TaskState } from '../model/state.js';
import { MAX_WORKFLOW_WEIGHT, TOO_HEAVY } from '../model/weight.js';
import { awaitedBy } from '../tasks/join.js';
import { kindOf } from '../tasks/kinds.js';
import type { Effect } from './effects.js';
import { type Ending, endingAfter, endWorkflow } from './ending.js';
import { resolveInput } from './inputs.js';
import { limitsOf } from './limits.js';
import { retryAutomatically } from './retries.js';

/** What a decision may know beyond its run. */
export interface World {
  now: number;
  catalog: Catalog;
  maxTasks: number;
  /** Whether a worker has polled that domain lately. */
  isPolled(taskType: string, domain: string): boolean;
}

/** Stands in for a task's resolved parameters, or for the input that is made from them. */
interface GivenInput {
  parameters?: JsonObject;
  input?: JsonObject;
}

/** A reason is for people to read; a worker's stack trace is cut here. */
const MAX_REASON_LENGTH = 10_000;
/** Writing this many characters takes about as long as a step. */
const WEIGHT_OF_A_STEP = 5000;

const endsWorkflowFirst = (task: TaskState): number =>
  Number(!isSuccessful(task) || task.step.task.type === 'TERMINATE');

export class Decider {
  readonly effects: Effect[] = [];
  readonly now: number;

  constructor(
    readonly run: Run,
    readonly world: World,
  ) {
    this.now = world.now;
  }

  /** Takes at most about `limit` steps, and says how many. If more were left, the workflow is due to wake at once. */
  advance(limit: number): number {
    const { run } = this;
    let steps = 0;
    let isThrough = false;
    while (!isThrough && steps < limit) {
      const { gained } = run;
      const taken = this.mayGoOn() ? this.takeRound(limit - steps) : 0;
      steps += taken + Math.floor((run.gained - gained) / WEIGHT_OF_A_STEP);
      isThrough = taken === 0;
    }
    const interrupted = (!isThrough && this.mayGoOn()) || undefined;
    if (interrupted !== run.workflow.interrupted) run.touch();
    run.workflow.interrupted = interrupted;
    return steps;
  }

  /** Schedules a step, unless this iteration has it already. A step that was skipped by request is passed over. */
  goTo(target: Step | undefined, from: TaskState, { loop, iteration }: Scope = from): void {
    let step = target;
    while (step && this.run.latest(step.ref)?.status === 'SKIPPED') step = step.next;
    const existing = step && this.run.latest(step.ref);
    if (!step || (existing && existing.loop === loop && existing.iteration === iteration)) return;
    this.schedule(step, { loop, iteration, after: from.seq });
  }

  /** Adds a task. `delay` is in milliseconds, and stands in for the step's own. */
  schedule(step: Step, details: Partial<TaskDetails>, delay = step.task.startDelay * SECOND): void {
    const seq = ++this.run.workflow.lastSeq;
    const task: TaskState = {
      seq,
      step,
      status: 'SCHEDULED',
      scheduledTime: this.now,
      input: {},
      output: {},
      ...details,
    };
    this.prepare(task, () => this.run.add(task), delay);
  }

  /** Gives a task its input, has it placed in the run, and begins it after the delay. */
  prepare(task: TaskState, place: () => void, delay: number, given: GivenInput = {}): void {
    const kind = kindOf(task);
    const problem = refusalIn(() => {
      if (this.run.weight > MAX_WORKFLOW_WEIGHT) throw new Refusal(400, TOO_HEAVY);
      const parameters = given.input ?? given.parameters ?? resolveInput(this.run, task);
      task.input = given.input ?? kind.inputFrom?.(this, task, parameters) ?? parameters;
    });
    place();
    if (problem) this.finish(task, 'FAILED_WITH_TERMINAL_ERROR', { reason: problem.message });
    else if (delay > 0 && kind.delayable) {
      const seconds = Math.floor(delay / SECOND);
      this.run.update(task, { dueAt: this.now + delay, startDelay: seconds, callbackAfter: seconds });
    } else this.begin(task);
  }

  begin(task: TaskState): void {
    this.guard(task, () => kindOf(task).begin(this, task));
  }

  /** Runs a task's hook. A refusal fails the task for good. */
  guard(task: TaskState, hook: () => void): void {
    const problem = refusalIn(hook);
    if (problem) this.finish(task, 'FAILED_WITH_TERMINAL_ERROR', { reason: problem.message });
  }

  progress(task: TaskState, patch?: Partial<TaskState>): void {
    this.run.update(task, {
      status: 'IN_PROGRESS',
      startTime: task.startTime ?? this.now,
      updateTime: this.now,
      ...patch,
    });
  }

  requestJob(task: TaskState, pool: JobPool): void {
    const queue = jobQueue(pool, pool === 'http' ? limitsOf(task)?.name : undefined);
    this.run.update(task, { awaits: pool, queue, queuedAt: this.now, dueAt: undefined, countedAs: undefined });
  }

  finish(task: TaskState, status: TaskStatus, patch?: Partial<TaskState>): void {
    const { now } = this;
    this.run.update(task, {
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

  private mayGoOn(): boolean {
    return this.run.workflow.status === 'RUNNING' && this.run.scripts.size === 0;
  }

  private takeRound(limit: number): number {
    const { run } = this;
    const first = run.tasks.size === 0 ? run.blueprint.firstOf(run.blueprint.definition.tasks) : undefined;
    if (first) {
      this.schedule(first, {});
      return 1;
    }
    if (run.ended.size > 0) return this.followUpAll(limit);
    if (run.pending.size === 0) {
      this.end(endingAfter(run));
      return 1;
    }
    return this.reviewWatchers();
  }

  private followUpAll(limit: number): number {
    const { run, world } = this;
    const ended = [...run.ended].sort((a, b) => endsWorkflowFirst(b) - endsWorkflowFirst(a) || a.seq - b.seq);
    const due = ended.slice(0, limit);
    for (const task of due) if (run.workflow.status === 'RUNNING') this.followUp(task);
    if (run.weight > MAX_WORKFLOW_WEIGHT && run.workflow.status === 'RUNNING') {
      this.end({ status: 'FAILED', reason: TOO_HEAVY });
    }
    if (run.tasks.size > world.maxTasks && run.workflow.status === 'RUNNING') {
      this.end({
        status: 'FAILED',
        reason: `A workflow may hold at most ${world.maxTasks} tasks; a loop can set keepLastN`,
      });
    }
    return due.length;
  }

  private followUp(task: TaskState): void {
    const { run } = this;
    run.update(task, { executed: true });
    const loop = run.task(task.loop);
    if (task.loop !== undefined && !(loop && isOpen(loop) && loop.pass === task.iteration)) return;
    if (task.status === 'FAILED_WITH_TERMINAL_ERROR' && kindOf(task).expands) {
      run.remove([task]);
      run.workflow.unscheduled = { ref: task.step.ref, loop: task.loop, iteration: task.iteration, after: task.after };
      this.end({ status: 'FAILED', reason: `Task ${task.step.ref} cannot be scheduled: ${task.reason}` });
      return;
    }
    if (!isSuccessful(task) && retryAutomatically(this, task)) return;
    const { optional, permissive } = task.step.task;
    if (!isSuccessful(task) && optional) run.update(task, { status: 'COMPLETED_WITH_ERRORS' });
    if (!isSuccessful(task) && !permissive) {
      this.end(endingAfter(run, task));
      return;
    }
    run.recordInLoop(task);
    const { followUp } = kindOf(task);
    if (followUp) followUp(this, task);
    else this.goTo(task.step.next, task);
  }

  private reviewWatchers(): number {
    const { run } = this;
    let steps = 0;
    for (const task of [...run.watchers]) {
      this.guard(task, () => {
        steps += Number(kindOf(task).review?.(this, task) ?? false);
      });
    }
    if (steps > 0 || run.ended.size > 0) return Math.max(steps, 1);
    return run.watchers.size === run.pending.size ? this.failHopelessJoin() : 0;
  }

  /** Only watchers are left, so what the innermost join waits for will never run. */
  private failHopelessJoin(): number {
    const join = [...this.run.watchers].find((task) => task.step.task.type === 'JOIN');
    if (!join) return 0;
    this.finish(join, 'FAILED', { reason: `It waits for ${awaitedBy(this.run, join)}, which will never run` });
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
