/** Puts each problem that the server names at the editor's field for it. */

import { asSentence, problemsOf } from '../../api/api-error.js';

/** From a path in the request to the field's path in the draft. */
const FIELDS: [path: RegExp, field: string][] = [
  [/^(name|description|scheduleStartTime|scheduleEndTime)$/, '$1'],
  [/^(cronExpression|zoneId)$/, 'crons.0.$1'],
  [/^cronSchedules\.(\d+)\.(cronExpression|zoneId)$/, 'crons.$1.$2'],
  [/^startWorkflowRequest\.name$/, 'workflow'],
  [/^startWorkflowRequest\.(version|input|correlationId|priority)\b.*/s, '$1'],
  [/^policy\.jitterMaxMs$/, 'jitterSeconds'],
  [/^policy\.(dependsOn\.\d+\.(?:schedule|timeout))$/, '$1'],
  [/^policy\.(dependsOn\.\d+)$/, '$1.schedule'],
  [/^policy\.dependsOn$/, 'dependsOn.0.schedule'],
  [/^policy\.(catchUpWindow|excludeCalendars|pauseAfterFailures|maxRuns)\b.*/, '$1'],
];

function fieldAt(path: string): string | undefined {
  const match = FIELDS.find(([pattern]) => pattern.test(path));
  return match && path.replace(...match);
}

export function fieldErrorsOf(error: unknown): Record<string, string> {
  const placed = problemsOf(error).flatMap(({ path, message }) => {
    const field = fieldAt(path);
    // The server counts jitter in milliseconds, and the field in seconds.
    return field ? [[field, field === 'jitterSeconds' ? 'Must be from 0 to 86,400' : asSentence(message)]] : [];
  });
  return Object.fromEntries(placed.toReversed());
}

export function isAllAtFields(error: unknown): boolean {
  const problems = problemsOf(error);
  return problems.length > 0 && problems.every(({ path }) => fieldAt(path));
}
