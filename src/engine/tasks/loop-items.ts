/** The list that a DO_WHILE goes over. */

import type { JsonObject } from '../../common/json.js';
import { resolve } from '../decider/inputs.js';
import type { Execution } from '../model/execution.js';
import type { TaskState } from '../model/state.js';

/** Resolving a list costs time in proportion to its size, so a list that cannot change is resolved once. */
const fixedLists = new WeakMap<TaskState, { source: unknown; items: unknown[] }>();

/** The object that a plain path reads its list from. Its identity changes whenever its content does. */
function sourceOf(execution: Execution, template: unknown): unknown {
  if (typeof template !== 'string') return undefined;
  const [, root = '', part] = /^\$\{([\w-]+)\.(input|output|variables)\b[^$]*\}$/.exec(template) ?? [];
  const task = execution.latest(root);
  if (task) return task.executed && part === 'output' ? task.output : undefined;
  if (root !== 'workflow') return undefined;
  return part === 'variables' ? execution.workflow.variables : execution.workflow.input;
}

/** Undefined for a loop without `items`. If the list changes while the loop runs, the new list is used. */
export function itemsOf(execution: Execution, loop: TaskState): unknown[] | undefined {
  const { items: named, inputParameters } = loop.step.task;
  const template = named?.trim() ? named : inputParameters._items;
  if (!template) return undefined;
  const source = sourceOf(execution, template);
  const known = fixedLists.get(loop);
  if (source && known?.source === source) return known.items;
  const given = resolve(execution, { template }, loop.seq).template;
  const items = Array.isArray(given) ? given : given === null ? [] : [given];
  fixedLists.set(loop, { source, items });
  return items;
}

/** The fields of a loop's output that describe the current iteration. */
export function positionOf(execution: Execution, loop: TaskState, currentIteration: number): JsonObject {
  const items = itemsOf(execution, loop);
  return items
    ? { iteration: currentIteration, loopIndex: currentIteration - 1, loopItem: items[currentIteration - 1] ?? null }
    : { iteration: currentIteration };
}
