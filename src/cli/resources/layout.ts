/** The keys that each kind has in a file, read from its wire schema. */

import { z } from 'zod';
import { isJsonObject, type JsonObject } from '../../common/json.js';
import { taskDef, workflowDef } from '../../wire/definitions.js';
import { scheduleFields, tags } from '../../wire/schedule.js';
import { calendarInput } from '../../wire/schedule-policy.js';
import type { Kind } from './kinds.js';

type Schema = z.core.$ZodType;
type Visit = (object: z.ZodObject, fields: JsonObject, path: string[]) => JsonObject;

const LAYOUTS: Record<Kind, Schema> = {
  task: taskDef,
  workflow: workflowDef,
  calendar: calendarInput,
  schedule: z.object({ ...scheduleFields, tags: tags.default([]) }),
};

/** The server sets these. A file may have them, because a reply can be saved as a file. */
export const STAMPS = [
  'createTime',
  'updateTime',
  'updatedTime',
  'createdBy',
  'updatedBy',
  'nextRunTime',
  'revision',
  'managedBy',
  'pausedByOwner',
];

/** Fields of Conductor's definitions that Downbeat stores without reading. */
export const CONDUCTORS_KEYS = `accessPolicy baseType cacheConfig defaultExclusiveJoinTask enforceSchema
  executionNameSpace inputSchema isolationGroupId joinMode joinStatus maskedFields metadata onStateChange outputSchema
  overwriteTags ownerApp rateLimitConfig rateLimited runtimeMetadata scriptExpression sink tags
  taskStatusListenerEnabled workflowStatusListenerSink`.split(/\s+/);

export const fieldOf = (object: z.ZodObject, key: string): Schema | undefined =>
  Object.hasOwn(object.shape, key) ? object.shape[key] : undefined;

/** Definitions keep the fields that they do not know; everything else drops or refuses them. */
export const keepsUnknownKeys = (object: z.ZodObject): boolean => object.def.catchall instanceof z.ZodUnknown;

/** Rebuilds a value from the inside out, visiting each object whose keys a schema lists. Users' own data is not visited. */
export function mapObjects(kind: Kind, value: JsonObject, visit: Visit): JsonObject {
  const mapped = walk(LAYOUTS[kind], value, [], visit);
  return isJsonObject(mapped) ? mapped : value;
}

function walk(schema: Schema | undefined, value: unknown, path: string[], visit: Visit): unknown {
  const type = schema && unwrapped(schema);
  if (type instanceof z.ZodArray && Array.isArray(value)) {
    return value.map((item, index) => walk(type.element, item, [...path, String(index)], visit));
  }
  if (!isJsonObject(value) || !(type instanceof z.ZodObject || type instanceof z.ZodRecord)) return value;
  const schemaAt = (key: string): Schema | undefined =>
    type instanceof z.ZodObject ? fieldOf(type, key) : type.valueType;
  const fields = Object.fromEntries(
    Object.entries(value).map(([key, child]) => [key, walk(schemaAt(key), child, [...path, key], visit)]),
  );
  return type instanceof z.ZodObject ? visit(type, fields, path) : fields;
}

function unwrapped(schema: Schema): Schema {
  if (schema instanceof z.ZodPipe) return unwrapped(schema.out);
  const isWrapper = schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodLazy;
  return isWrapper ? unwrapped(schema.unwrap()) : schema;
}
