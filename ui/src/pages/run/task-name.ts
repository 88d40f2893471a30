/** A task's name as the page shows it. */

import type { Task } from '../../api/types.js';

/** Conductor allows line breaks in names, so control characters are shown as escapes. */
export function escaped(name: string): string {
  return name.replace(/\p{Cc}/gu, (character) => JSON.stringify(character).slice(1, -1));
}

/** The name in the definition. `taskDefName` is only the type for some system tasks. */
export function nameOf({ workflowTask, taskDefName }: Task): string {
  return escaped(typeof workflowTask?.name === 'string' ? workflowTask.name : taskDefName);
}

/** The name, with the reference name where that differs. */
export function fullNameOf(task: Task): string {
  const [name, reference] = [nameOf(task), escaped(task.referenceTaskName)];
  return name === reference ? name : `${name} (${reference})`;
}
