/** What a task definition needs beyond its shape. Clients check it too, since no route does so without saving. */

import type { FieldProblem } from '../common/errors.js';
import type { TaskDef } from './definitions.js';

export function taskDefProblems(definition: TaskDef): FieldProblem[] {
  const within = (
    inner: 'responseTimeoutSeconds' | 'timeoutSeconds',
    outer: 'timeoutSeconds' | 'totalTimeoutSeconds',
  ): FieldProblem[] =>
    definition[outer] > 0 && definition[inner] > definition[outer]
      ? [{ path: inner, message: `is ${definition[inner]}, and must not exceed ${outer} (${definition[outer]})` }]
      : [];
  const noBackoff =
    definition.backoffScaleFactor < 1 ? [{ path: 'backoffScaleFactor', message: 'must be at least 1' }] : [];
  return [
    ...within('responseTimeoutSeconds', 'timeoutSeconds'),
    ...within('timeoutSeconds', 'totalTimeoutSeconds'),
    ...noBackoff,
  ];
}
