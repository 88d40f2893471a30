/** Fields of a schedule that are accepted and have no effect. */

import { isJsonObject, type JsonObject } from '../common/json.js';
import { nearest } from '../common/suggest.js';
import { schedule, scheduleFields } from '../wire/schedule.js';
import { type StartWorkflowRequest, startWorkflowFields } from '../wire/start-request.js';
import type { Warning } from '../wire/warnings.js';

/** A reply can be sent back as it is, and so can a schedule that was read from Conductor. */
const SCHEDULE_KEYS = [...Object.keys(schedule.shape), 'tags', 'orgId', 'queueMsgId', 'warnings', 'warningDetails'];
const INJECTED_INPUTS =
  /^(scheduledTime|executionTime|_(startedByScheduler|scheduledTime|executedTime|executionId|schedulerCron))$/;
const MAX_KEYS_REPORTED = 10;

/** Typed clients send these for the fields that they leave unset. */
const isUnset = (value: unknown): boolean => !value || (typeof value === 'object' && Object.keys(value).length === 0);

function unknownKeys(given: unknown, prefix: string, fields: object, alsoKnown: readonly string[] = []): Warning[] {
  if (!isJsonObject(given)) return [];
  const known = Object.keys(fields);
  return Object.keys(given)
    .filter((key) => !known.includes(key) && !alsoKnown.includes(key) && !isUnset(given[key]))
    .slice(0, MAX_KEYS_REPORTED)
    .map((key) => {
      const field = prefix + key.slice(0, 100);
      const meant = /^(tz|time_?zone|zone)$/i.test(key) && !prefix ? 'zoneId' : nearest(key, known);
      const remedy = meant ? `Did you mean ${meant}?` : `The fields are ${known.join(', ')}.`;
      return { field, message: `${field} is not a field of a schedule, and is ignored. ${remedy}` };
    });
}

/** `given` is the schedule as it was sent, before parsing dropped its unknown keys. */
export function ignoredFieldWarnings(given: JsonObject): Warning[] {
  const isPaused = String(given.paused).toLowerCase() === 'true';
  const warnings = [
    ...unknownKeys(given, '', scheduleFields, SCHEDULE_KEYS),
    ...unknownKeys(given.startWorkflowRequest, 'startWorkflowRequest.', startWorkflowFields),
  ];
  if (given.pausedUntil && !isPaused) {
    warnings.push({ field: 'pausedUntil', message: 'pausedUntil is ignored unless paused is true. Set paused too.' });
  }
  return warnings;
}

export function startRequestWarnings({ input, idempotencyKey, idempotencyStrategy }: StartWorkflowRequest): Warning[] {
  const warnings: Warning[] = Object.keys(input)
    .filter((key) => INJECTED_INPUTS.test(key))
    .map((key) => ({ field: `input.${key}`, message: `The scheduler overwrites the input ${key}. Rename that key.` }));
  const expression = expressionIn(input);
  if (expression) {
    const remedy = expression.includes('.secrets.')
      ? 'Write the secret reference in the task that needs it.'
      : 'Write it in the workflow definition, or use policy.inputs for dates.';
    warnings.push({ field: 'input', message: `${expression} in a schedule's input is passed on as text. ${remedy}` });
  }
  if (idempotencyStrategy === 'FAIL_ON_RUNNING' && !idempotencyKey) {
    const message = 'idempotencyStrategy has no effect without idempotencyKey. To prevent overlap, set policy.overlap.';
    warnings.push({ field: 'idempotencyStrategy', message });
  }
  return warnings;
}

function expressionIn(value: unknown): string | undefined {
  if (typeof value === 'string') return /\$\{workflow\.[\w.-]{1,200}\}/.exec(value)?.[0];
  if (typeof value !== 'object' || value === null) return undefined;
  for (const child of Object.values(value)) {
    const found = expressionIn(child);
    if (found) return found;
  }
  return undefined;
}
