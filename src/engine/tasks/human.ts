/** HUMAN: stays in progress until it is updated from outside. */

import type { TaskKind } from './task-kind.js';

export const human: TaskKind = {
  hasResponseTimeout: true,
  begin: (context, task) => context.progress(task),
};
