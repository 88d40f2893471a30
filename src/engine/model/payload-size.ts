/** The approximate JSON size of tasks' inputs and outputs, which limits a workflow and the work of one transaction. */

import { isOpen, type TaskState } from './state.js';

export const MAX_PAYLOAD_SIZE = 200_000_000;
export const PAYLOAD_TOO_LARGE = `A workflow's tasks may hold at most ${MAX_PAYLOAD_SIZE} characters of input and output; a loop can set keepLastN`;

function jsonSizeOf(value: unknown): number {
  if (typeof value === 'string') return value.length + 2;
  if (typeof value !== 'object' || value === null) return 4;
  let payloadSize = 2;
  if (Array.isArray(value)) for (const item of value) payloadSize += jsonSizeOf(item);
  else for (const key in value) payloadSize += key.length + 3 + jsonSizeOf(Reflect.get(value, key));
  return payloadSize;
}

/** A running loop keeps its initial size: its output repeats its tasks' outputs, which are already counted. */
export function payloadSizeOf(task: TaskState): number {
  return task.currentIteration && isOpen(task)
    ? (task.payloadSize ?? 0)
    : jsonSizeOf(task.input) + jsonSizeOf(task.output);
}
