/** Normalizes a resource by dropping defaults and timestamps. The result is what `export` writes and `apply` compares. */

import { isDeepStrictEqual } from 'node:util';
import { isEmptyObject, isJsonObject, type JsonObject } from '../../common/json.js';
import { CONDUCTORS_KEYS } from '../../wire/definitions.js';
import type { Kind } from './kinds.js';
import { mapObjects, type ObjectLayout, SERVER_FIELDS } from './layout.js';

/** Written even at their defaults: they identify the kind, or a reader looks for them. */
const ALWAYS_WRITTEN = ['retryCount', 'dates', 'rules', 'version', 'type'];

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

/** Open-source Conductor accepts these and does not store them. */
const DROPPED_BY_CONDUCTOR = ['accessPolicy', 'overwriteTags', 'tags'];
const isStoredByConductor = (key: string): boolean =>
  CONDUCTORS_KEYS.includes(key) && !DROPPED_BY_CONDUCTOR.includes(key);

/** What Conductor fills into the objects that Downbeat passes on without reading them. */
const INNER_DEFAULTS = new Map<string, JsonObject>([
  ['inputSchema', { version: 1 }],
  ['outputSchema', { version: 1 }],
  ['rateLimitConfig', { concurrentExecLimit: 0, policy: 'QUEUE' }],
  ['cacheConfig', { ttlInSecond: 0 }],
]);

/** The keys are in the schema's order, and then in alphabetical order. */
export function normalize(kind: Kind, value: JsonObject, dropsUnknown = false): JsonObject {
  return mapObjects(kind, value, (object, fields, path) => {
    const kept: JsonObject = {};
    const hasServerFields = path.length === 0 || object.keepsUnknownKeys;
    for (const key of keysOf(object, fields, dropsUnknown)) {
      const isOmitted = isDefault(object, key, fields[key]) || (hasServerFields && SERVER_FIELDS.includes(key));
      if (!isOmitted) kept[key] = withoutInnerDefaults(key, fields[key]);
    }
    return kept;
  });
}

function keysOf(object: ObjectLayout, fields: JsonObject, dropsUnknown: boolean): Iterable<string> {
  if (!object.keepsUnknownKeys) return object.fields.keys();
  const others = Object.keys(fields).filter((key) => !dropsUnknown || isStoredByConductor(key));
  return [...object.fields.keys(), ...others.sort()];
}

function withoutInnerDefaults(key: string, value: unknown): unknown {
  const defaults = INNER_DEFAULTS.get(key);
  if (!defaults || !isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).filter(
      ([field, given]) => given !== null && given !== defaults[field] && !SERVER_FIELDS.includes(field),
    ),
  );
}

function isDefault(object: ObjectLayout, key: string, value: unknown): boolean {
  if (value === undefined || value === null) return true;
  if (ALWAYS_WRITTEN.includes(key)) return false;
  if (object.defaults.has(key)) return isSame(value, object.defaults.get(key));
  if (object.keepsUnknownKeys) return isConductorsDefault(object, key, value);
  return UNSET.has(key) && isSame(value, UNSET.get(key));
}

/** Nearly every default is a primitive or empty, and `isDeepStrictEqual` is slow to say so. */
function isSame(value: unknown, usual: unknown): boolean {
  if (Array.isArray(usual) && usual.length === 0) return Array.isArray(value) && value.length === 0;
  if (isJsonObject(usual) && isEmptyObject(usual)) return isJsonObject(value) && isEmptyObject(value);
  return Object.is(value, usual) || isDeepStrictEqual(value, usual);
}

/** What Conductor fills into a definition, and would otherwise show as a change on every apply. */
function isConductorsDefault(object: ObjectLayout, key: string, value: unknown): boolean {
  const isWorkflow = object.fields.has('tasks');
  if (key === 'enforceSchema') return value === isWorkflow;
  if (key === 'taskStatusListenerEnabled') return value === true;
  if (key === 'maxRetryDelaySeconds' || key === 'backoffJitterMs') return value === 0;
  return CONDUCTORS_KEYS.includes(key) && (isSame(value, []) || isSame(value, {}));
}
