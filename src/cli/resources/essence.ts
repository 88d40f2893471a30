/** A thing without what goes without saying. It is what `export` writes, and what `apply` compares. */

import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { JsonObject } from '../../common/json.js';
import type { Kind } from './kinds.js';
import { CONDUCTORS_KEYS, fieldOf, keepsUnknownKeys, mapObjects, STAMPS } from './layout.js';

/** Written even at their defaults: they tell the kind, or a reader looks for them. */
const ALWAYS_WRITTEN = ['retryCount', 'dates', 'version', 'type'];

/** Values that mean "unset" in a schedule or a calendar. */
const UNSET = new Map<string, unknown>([
  ['cronExpression', ''],
  ['description', ''],
  ['scheduleStartTime', 0],
  ['scheduleEndTime', 0],
  ['paused', false],
  ['pausedReason', ''],
  ['pausedUntil', 0],
  ['policy', {}],
]);

/** Without stamps, nulls and defaults, and with its keys in the schema's order. */
export function essenceOf(kind: Kind, value: JsonObject): JsonObject {
  return mapObjects(kind, value, (object, fields, path) => {
    const keys = new Set([...Object.keys(object.shape), ...(keepsUnknownKeys(object) ? Object.keys(fields) : [])]);
    const matters = (key: string): boolean =>
      !(path.length === 0 && STAMPS.includes(key)) && !goesWithoutSaying(object, key, fields[key]);
    return Object.fromEntries([...keys].filter(matters).map((key) => [key, fields[key]]));
  });
}

function goesWithoutSaying(object: z.ZodObject, key: string, value: unknown): boolean {
  if (value === undefined || value === null) return true;
  if (ALWAYS_WRITTEN.includes(key)) return false;
  const field = fieldOf(object, key);
  if (field instanceof z.ZodDefault) return isDeepStrictEqual(value, field.def.defaultValue);
  return keepsUnknownKeys(object) ? isConductorsDefault(object, key, value) : isDeepStrictEqual(value, UNSET.get(key));
}

/** What Conductor fills into a definition, and would otherwise show as a change on every apply. */
function isConductorsDefault(object: z.ZodObject, key: string, value: unknown): boolean {
  const isWorkflow = 'tasks' in object.shape;
  if (key === 'enforceSchema') return value === isWorkflow;
  if (key === 'taskStatusListenerEnabled') return value === true;
  if (key === 'maxRetryDelaySeconds' || key === 'backoffJitterMs') return value === 0;
  return CONDUCTORS_KEYS.includes(key) && (isDeepStrictEqual(value, []) || isDeepStrictEqual(value, {}));
}
