/** A workflow definition with its task definitions filled in and its steps linked. It is shared, and never modified. */

import { branchesOf, type TaskDef, type WorkflowDef, type WorkflowTask } from '../../wire/definitions.js';

export interface Step {
  ref: string;
  task: WorkflowTask;
  /** What runs after it. The last step of a SWITCH's case leads to what follows the SWITCH; other last steps to nothing. */
  next?: Step;
  /** The SWITCH, fork or loop that holds it. */
  owner?: Step;
}

export class CompiledDefinition {
  private readonly steps = new Map<string, Step>();

  /** `hash` identifies the stored snapshot of a registered definition. An inline definition has none. */
  constructor(
    readonly definition: WorkflowDef,
    readonly hash?: string,
  ) {
    this.link(definition.tasks, undefined, undefined);
  }

  step(ref: string): Step | undefined {
    return this.steps.get(ref);
  }

  firstOf(tasks: readonly WorkflowTask[]): Step | undefined {
    return tasks[0] && this.steps.get(tasks[0].taskReferenceName);
  }

  private link(tasks: readonly WorkflowTask[], owner: Step | undefined, afterLast: Step | undefined): void {
    let next = afterLast;
    for (const task of tasks.toReversed()) {
      const step: Step = { ref: task.taskReferenceName, task, next, owner };
      this.steps.set(step.ref, step);
      for (const [, branch] of branchesOf(task)) this.link(branch, step, isSwitch(step) ? next : undefined);
      next = step;
    }
  }
}

export function isSwitch({ task }: Step): boolean {
  return task.type === 'SWITCH' || task.type === 'DECISION';
}

export function isFork({ task }: Step): boolean {
  return task.type === 'FORK_JOIN' || task.type === 'FORK_JOIN_DYNAMIC';
}

/** Copies the tasks, nested ones included, and fills in each missing `taskDefinition` from `find`. */
export function withTaskDefs(
  tasks: readonly WorkflowTask[],
  find: (task: WorkflowTask) => TaskDef | undefined,
): WorkflowTask[] {
  const fill = (branch: readonly WorkflowTask[]): WorkflowTask[] => withTaskDefs(branch, find);
  return tasks.map((task) => ({
    ...task,
    taskDefinition: task.taskDefinition ?? find(task),
    decisionCases: Object.fromEntries(Object.entries(task.decisionCases).map(([key, branch]) => [key, fill(branch)])),
    defaultCase: fill(task.defaultCase),
    forkTasks: task.forkTasks.map(fill),
    loopOver: fill(task.loopOver),
  }));
}
