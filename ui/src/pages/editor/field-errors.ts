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
  [/^policy\.timeout$/, 'timeout'],
  [/^policy\.concurrency\.limit$/, 'concurrencyLimit'],
  [/^policy\.concurrency\b.*/, 'concurrencyGroup'],
  [/^policy\.(succeedWithin|alertChannels)\b.*/, '$1'],
];

const LABELS: Record<string, string> = {
  scheduleStartTime: '“Not before”',
  scheduleEndTime: '“Not after”',
  maxRuns: '“Most runs”',
  cronExpression: 'the cron',
  zoneId: 'the zone',
};

/** The server names other fields as the API does. */
function inFormWords(message: string): string {
  const named = message.replace(
    new RegExp(`\\b(${Object.keys(LABELS).join('|')})\\b`, 'g'),
    (key) => LABELS[key] ?? key,
  );
  return named.replace(/^lies before/, 'must not be earlier than').replace(/^is required$/, 'must not be blank');
}

function fieldAt(path: string): string | undefined {
  const match = FIELDS.find(([pattern]) => pattern.test(path));
  return match && path.replace(...match);
}

export function fieldErrorsOf(error: unknown): Record<string, string> {
  const placed = problemsOf(error).flatMap(({ path, message }) => {
    const field = fieldAt(path);
    return field ? [[field, asSentence(inFormWords(message))]] : [];
  });
  return Object.fromEntries(placed.toReversed());
}

export function isAllAtFields(error: unknown): boolean {
  const problems = problemsOf(error);
  return problems.length > 0 && problems.every(({ path }) => fieldAt(path));
}
