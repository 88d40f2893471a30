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

/** Drops the dashes, so that searching a log for a workflow id does not match its task ids too. */
export function taskIdOf(workflowId: string, seq: number): string {
  return `${workflowId.replaceAll('-', '')}-${seq}`;
}

/** Undefined when no task can have that id. */
export function parseTaskId(taskId: string): TaskKey | undefined {
  const parts = /^(\w{8})(\w{4})(\w{4})(\w{4})(\w{12})-([1-9]\d{0,14})$/.exec(taskId);
  return parts ? { workflowId: parts.slice(1, 6).join('-'), seq: Number(parts[6]) } : undefined;
}
