/**
 * A workflow execution with its tasks, in memory. Its indexes make a step's cost independent of the number of tasks,
 * and it tracks changes so that only those are written.
 */

import { isJsonObject } from '../../common/json.js';
import type { CompiledDefinition } from './compiled-definition.js';
import { payloadSizeOf } from './payload-size.js';
import { isOpen, isWatcher, type TaskState, type WorkflowState } from './state.js';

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

export class Execution {
  /** By seq, in that order. */
  readonly tasks = new Map<number, TaskState>();
  /** Tasks that are open, or ended but not yet handled by the decider. The workflow is over when there are none. */
  readonly pending = new Set<TaskState>();
  /** Ended tasks that the decider has not handled yet. */
  readonly ended = new Set<TaskState>();
  /** Open joins, loops and dynamic forks, which the decider checks in each round. */
  readonly watchers = new Set<TaskState>();
  /** Tasks that wait for a script's result. */
  readonly scripts = new Set<TaskState>();
  /** Undefined while it matches what is stored. */
  changes: Changes | undefined;
  /** The approximate number of characters stored. */
  payloadSize = 0;
  /** The total ever added to `payloadSize`. Removing tasks does not lower it. */
  addedSize = 0;
  private readonly latestByRef = new Map<string, TaskState>();

  constructor(
    public workflow: WorkflowState,
    public compiled: CompiledDefinition,
  ) {}

  /** The latest attempt at a step, in the latest iteration. */
  latest(ref: string): TaskState | undefined {
    return this.latestByRef.get(ref);
  }

  /** The reference names of the steps that have a task. */
  references(): Iterable<string> {
    return this.latestByRef.keys();
  }

  task(seq: number | undefined): TaskState | undefined {
    return seq === undefined ? undefined : this.tasks.get(seq);
  }

  /** Adds stored tasks, which must be ordered by seq. Each replaces any older copy. */
  load(stored: readonly TaskState[]): void {
    for (const task of stored) {
      const older = this.tasks.get(task.seq);
      if (older) this.forget(older);
      if (older?.currentIteration && isOpen(task)) task.output = Object.assign(older.output, task.output);
      this.remember(task);
      this.payloadSize += task.payloadSize ?? 0;
    }
    for (const task of stored) if (task.executed) this.recordInLoop(task);
  }

  /** Copies a task's output into its running loop's output. That copy is not stored, because the task's row has it. */
  recordInLoop(task: TaskState): void {
    const loop = this.task(task.loop);
    if (!loop || !isOpen(loop) || task.definition) return;
    const key = String(task.iteration);
    const currentIteration = loop.output[key];
    if (isJsonObject(currentIteration)) currentIteration[task.step.ref] = task.output;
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
    this.remeasure(task);
  }

  update(task: TaskState, patch: Partial<TaskState>): void {
    const { added, changed, withNewInput } = this.touch();
    Object.assign(task, patch);
    if (!added.has(task)) changed.add(task);
    if (!added.has(task) && patch.input) withNewInput.add(task);
    if (patch.input || patch.output) this.remeasure(task);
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
    this.remeasure(fresh);
    changed.add(fresh);
    withNewInput.add(fresh);
  }

  /** Call it after replacing the workflow's input or definition. */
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

  private remeasure(task: TaskState): void {
    const before = task.payloadSize ?? 0;
    task.payloadSize = payloadSizeOf(task);
    this.payloadSize += task.payloadSize - before;
    this.addedSize += Math.max(0, task.payloadSize - before);
  }

  private forget(task: TaskState): void {
    this.payloadSize -= task.payloadSize ?? 0;
    for (const set of [this.pending, this.ended, this.watchers, this.scripts]) set.delete(task);
  }

  private classify(task: TaskState): void {
    const open = isOpen(task);
    keepIn(this.pending, task, !task.executed);
    keepIn(this.ended, task, !open && !task.executed);
    keepIn(this.watchers, task, open && isWatcher(task));
    keepIn(this.scripts, task, task.awaits === 'script');
  }
}

function keepIn(set: Set<TaskState>, task: TaskState, belongs: boolean): void {
  if (belongs) set.add(task);
  else set.delete(task);
}
