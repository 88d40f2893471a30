/** NOOP: completes at once. */

import type { TaskKind } from './task-kind.js';

export const noop: TaskKind = {
  begin: (context, task) => context.finish(task, 'COMPLETED'),
};
