/** The task types that the built-in engine runs, and the type that a task goes by. */

import { isFork } from './blueprint.js';
import type { TaskState } from './state.js';

const SYSTEM_TYPES = [
  'DECISION',
  'DO_WHILE',
  'DYNAMIC',
  'FORK_JOIN',
  'FORK_JOIN_DYNAMIC',
  'HTTP',
  'HUMAN',
  'INLINE',
  'JOIN',
  'JSON_JQ_TRANSFORM',
  'NOOP',
  'SET_VARIABLE',
  'START_WORKFLOW',
  'SUB_WORKFLOW',
  'SWITCH',
  'TERMINATE',
  'WAIT',
] as const;
export type SystemType = (typeof SYSTEM_TYPES)[number];

const systemTypes: ReadonlySet<string> = new Set(SYSTEM_TYPES);

export function isSystemType(type: string): type is SystemType {
  return systemTypes.has(type);
}

/** As the API shows it, and as a worker polls for it. */
export function shownTypeOf({ step, chosen, status }: TaskState): string {
  if (chosen) return chosen;
  if (step.task.type === 'SIMPLE' || status === 'SKIPPED') return step.task.name;
  return isFork(step) ? 'FORK' : step.task.type;
}

const NAMED_BY_TYPE: ReadonlySet<string> = new Set(['FORK', 'JOIN', 'SWITCH', 'DECISION']);

export function definitionNameOf(task: TaskState): string {
  const type = shownTypeOf(task);
  return task.chosen ?? (NAMED_BY_TYPE.has(type) ? type : task.step.task.name);
}
