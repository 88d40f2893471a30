/** Where a task lies in time: queued from `queued` to `started`, then working until `ended`. */

import type { Task } from '../../api/types.js';

export interface TaskSpan {
  queued: number;
  started: number;
  ended: number;
}

export function isOpen({ status }: Task): boolean {
  return status === 'SCHEDULED' || status === 'IN_PROGRESS';
}

/** Conductor gives 0 for a time that has not come, and for some that a system task never has. */
export function spanOf(task: Task, runStart: number, runEnd: number): TaskSpan {
  const queued = task.scheduledTime || task.startTime || task.endTime || runStart;
  const ended = Math.max(queued, isOpen(task) ? runEnd : task.endTime || task.updateTime || queued);
  const neverPolled = task.status === 'SCHEDULED' || task.status === 'CANCELED';
  const started = task.startTime || (neverPolled ? ended : queued);
  return { queued, started: Math.min(Math.max(started, queued), ended), ended };
}
