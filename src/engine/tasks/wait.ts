/** WAIT: ends after a duration or at a time; with neither, when it is updated from outside. */

import { waitEnd } from '../wait-time.js';
import type { TaskKind } from './task-kind.js';

export const wait: TaskKind = {
  begin(context, task) {
    const dueAt = waitEnd(task.input, context.now);
    if (dueAt !== undefined && dueAt <= context.now) context.finish(task, 'COMPLETED');
    else context.progress(task, { dueAt });
  },
  elapse: (context, task) => context.finish(task, 'COMPLETED'),
};
