/** How much room tasks take, in about the characters of their JSON. It bounds a workflow, and one transaction's work. */

import { isOpen, type TaskState } from './state.js';

export const MAX_WORKFLOW_WEIGHT = 200_000_000;
export const TOO_HEAVY = `A workflow's tasks may hold at most ${MAX_WORKFLOW_WEIGHT} characters of input and output; a loop can set keepLastN`;

function weightOf(value: unknown): number {
  if (typeof value === 'string') return value.length + 2;
  if (typeof value !== 'object' || value === null) return 4;
  let weight = 2;
  if (Array.isArray(value)) for (const item of value) weight += weightOf(item);
  else for (const key in value) weight += key.length + 3 + weightOf(Reflect.get(value, key));
  return weight;
}

/** A running loop keeps the weight that it began with: its passes are its tasks' outputs, which count already. */
export function weigh(task: TaskState): number {
  return task.pass && isOpen(task) ? (task.weight ?? 0) : weightOf(task.input) + weightOf(task.output);
}
