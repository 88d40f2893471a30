/** NOOP: completes at once. */

import type { TaskKind } from './task-kind.js';

export const noop: TaskKind = {
  begin: (decider, task) => decider.finish(task, 'COMPLETED'),
};
