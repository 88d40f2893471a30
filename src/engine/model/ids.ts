/** Ids begin with the time, so new rows sit together in every index; a task's id leads straight to its row. */

import { randomUUID } from 'node:crypto';

export interface TaskKey {
  workflowId: string;
  seq: number;
}

/** A version 7 UUID. */
export function newWorkflowId(now: number): string {
  const time = Math.floor(now).toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`;
}

export function taskIdOf(workflowId: string, seq: number): string {
  return `${workflowId}-${seq}`;
}

/** Undefined when no task can have that id. */
export function parseTaskId(taskId: string): TaskKey | undefined {
  const [, workflowId, seq] = /^(.+)-([1-9]\d{0,14})$/.exec(taskId) ?? [];
  return workflowId ? { workflowId, seq: Number(seq) } : undefined;
}
