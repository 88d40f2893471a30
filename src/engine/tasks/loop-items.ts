/** The list that a DO_WHILE goes over. */

import type { JsonObject } from '../../common/json.js';
import { resolve } from '../decider/inputs.js';
import type { Run } from '../model/run.js';
import type { TaskState } from '../model/state.js';

/** Resolving measures a list, so one that cannot change is resolved once and not for each of its items. */
const fixedLists = new WeakMap<TaskState, { source: unknown; items: unknown[] }>();

/** The part of the run that a list written as one plain path comes from. It is replaced whenever it changes. */
function sourceOf(run: Run, template: unknown): unknown {
  if (typeof template !== 'string') return undefined;
  const [, root = '', part] = /^\$\{([\w-]+)\.(input|output|variables)\b[^$]*\}$/.exec(template) ?? [];
  const task = run.latest(root);
  if (task) return task.executed && part === 'output' ? task.output : undefined;
  if (root !== 'workflow') return undefined;
  return part === 'variables' ? run.workflow.variables : run.workflow.input;
}

/** Undefined for a loop that goes by its condition alone. A list that changes while the loop runs is followed. */
export function itemsOf(run: Run, loop: TaskState): unknown[] | undefined {
  const { items: named, inputParameters } = loop.step.task;
  const template = named?.trim() ? named : inputParameters._items;
  if (!template) return undefined;
  const source = sourceOf(run, template);
  const known = fixedLists.get(loop);
  if (source && known?.source === source) return known.items;
  const given = resolve(run, { template }, loop.seq).template;
  const items = Array.isArray(given) ? given : given === null ? [] : [given];
  fixedLists.set(loop, { source, items });
  return items;
}

/** What a loop's output says of the pass that it is in. */
export function positionOf(run: Run, loop: TaskState, pass: number): JsonObject {
  const items = itemsOf(run, loop);
  return items ? { iteration: pass, loopIndex: pass - 1, loopItem: items[pass - 1] ?? null } : { iteration: pass };
}
