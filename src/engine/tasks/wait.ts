/** WAIT: ends after a duration or at a time; with neither, when it is updated from outside. */

import { waitEnd } from '../wait-time.js';
import type { TaskKind } from './task-kind.js';

export const wait: TaskKind = {
  begin(decider, task) {
    const dueAt = waitEnd(task.input, decider.now);
    if (dueAt !== undefined && dueAt <= decider.now) decider.finish(task, 'COMPLETED');
    else decider.progress(task, { dueAt });
  },
  elapse: (decider, task) => decider.finish(task, 'COMPLETED'),
};
