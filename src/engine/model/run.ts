/**
 * A workflow with its tasks, in memory. It keeps what the decider asks for at hand, so that a step costs the same
 * however many tasks there are, and it notes what has changed, so that only that is written.
 */

import { isJsonObject } from '../../common/json.js';
import type { Blueprint } from './blueprint.js';
import { isOpen, type TaskState, type WorkflowState } from './state.js';
import { weigh } from './weight.js';

/** What a commit has to write. */
export class Changes {
  /** The workflow's input or definition is new. */
  rewritten = false;
  /** The timers of tasks that did not change may have moved too. */
  retimed = false;
  /** The workflow ended, or was revived by a retry, restart or rerun. */
  endedOrRevived = false;
  readonly added = new Set<TaskState>();
  readonly changed = new Set<TaskState>();
  readonly withNewInput = new Set<TaskState>();
  readonly removed: number[] = [];
}

export class Run {
  /** By seq, in that order. */
  readonly tasks = new Map<number, TaskState>();
  /** Tasks that are open, or whose end has not been followed up. The workflow is over when there are none. */
  readonly pending = new Set<TaskState>();
  /** Tasks whose end has not been followed up. */
  readonly ended = new Set<TaskState>();
  /** Open joins and loops. */
  readonly watchers = new Set<TaskState>();
  /** Tasks that wait for a script's result. */
  readonly scripts = new Set<TaskState>();
  /** Undefined while it matches what is stored. */
  changes: Changes | undefined;
  /** Roughly how many characters it takes in the store. */
  weight = 0;
  /** All the weight that was ever put on, which removing tasks does not lower. */
  gained = 0;
  private readonly latestByRef = new Map<string, TaskState>();

  constructor(
    public workflow: WorkflowState,
    public blueprint: Blueprint,
  ) {}

  /** The latest attempt at a step, in the latest iteration. */
  latest(ref: string): TaskState | undefined {
    return this.latestByRef.get(ref);
  }

  /** Of the steps that have a task. */
  references(): Iterable<string> {
    return this.latestByRef.keys();
  }

  task(seq: number | undefined): TaskState | undefined {
    return seq === undefined ? undefined : this.tasks.get(seq);
  }

  /** Takes in stored tasks, ordered by seq; each replaces any older copy. */
  absorb(stored: readonly TaskState[]): void {
    for (const task of stored) {
      const older = this.tasks.get(task.seq);
      if (older) this.forget(older);
      if (older?.pass && isOpen(task)) task.output = Object.assign(older.output, task.output);
      this.remember(task);
      this.weight += task.weight ?? 0;
    }
    for (const task of stored) if (task.executed) this.recordInLoop(task);
  }

  /** A running loop's passes are not stored with it, since its tasks hold the same. */
  recordInLoop(task: TaskState): void {
    const loop = this.task(task.loop);
    if (!loop || !isOpen(loop) || task.definition) return;
    const key = String(task.iteration);
    const pass = loop.output[key];
    if (isJsonObject(pass)) pass[task.step.ref] = task.output;
    else loop.output[key] = { [task.step.ref]: task.output };
  }

  /** Call it after changing the workflow. */
  touch(): Changes {
    this.changes ??= new Changes();
    return this.changes;
  }

  add(task: TaskState): void {
    this.touch().added.add(task);
    this.remember(task);
    this.reweigh(task);
  }

  update(task: TaskState, patch: Partial<TaskState>): void {
    const { added, changed, withNewInput } = this.touch();
    Object.assign(task, patch);
    if (!added.has(task)) changed.add(task);
    if (!added.has(task) && patch.input) withNewInput.add(task);
    if (patch.input || patch.output) this.reweigh(task);
    this.classify(task);
  }

  remove(tasks: readonly TaskState[]): void {
    if (tasks.length === 0) return;
    const { added, changed, withNewInput, removed } = this.reshape();
    for (const task of tasks) {
      this.forget(task);
      this.tasks.delete(task.seq);
      changed.delete(task);
      withNewInput.delete(task);
      if (!added.delete(task)) removed.push(task.seq);
    }
    this.latestByRef.clear();
    for (const task of this.tasks.values()) this.latestByRef.set(task.step.ref, task);
  }

  /** Puts a fresh task in the place of one with the same seq. */
  replace(old: TaskState, fresh: TaskState): void {
    const { changed, withNewInput } = this.reshape();
    this.forget(old);
    this.remember(fresh);
    this.reweigh(fresh);
    changed.add(fresh);
    withNewInput.add(fresh);
  }

  /** Call it after replacing the workflow's input or blueprint. */
  rewrite(): void {
    this.reshape().rewritten = true;
  }

  private reshape(): Changes {
    this.workflow.reshapedAt = this.workflow.revision + 1;
    return this.touch();
  }

  private remember(task: TaskState): void {
    this.tasks.set(task.seq, task);
    if (task.seq >= (this.latest(task.step.ref)?.seq ?? 0)) this.latestByRef.set(task.step.ref, task);
    this.classify(task);
  }

  private reweigh(task: TaskState): void {
    const before = task.weight ?? 0;
    task.weight = weigh(task);
    this.weight += task.weight - before;
    this.gained += Math.max(0, task.weight - before);
  }

  private forget(task: TaskState): void {
    this.weight -= task.weight ?? 0;
    for (const set of [this.pending, this.ended, this.watchers, this.scripts]) set.delete(task);
  }

  private classify(task: TaskState): void {
    const open = isOpen(task);
    const { type } = task.step.task;
    keepIn(this.pending, task, !task.executed);
    keepIn(this.ended, task, !open && !task.executed);
    keepIn(this.watchers, task, open && (type === 'JOIN' || type === 'DO_WHILE'));
    keepIn(this.scripts, task, task.awaits === 'script');
  }
}

function keepIn(set: Set<TaskState>, task: TaskState, belongs: boolean): void {
  if (belongs) set.add(task);
  else set.delete(task);
}
