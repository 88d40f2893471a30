/** The keys that each kind has in a file, read from its wire schema. */

import { z } from 'zod';
import { isJsonObject, type JsonObject } from '../../common/json.js';
import { taskDef, workflowDef } from '../../wire/definitions.js';
import { rulesRequest } from '../../wire/retention.js';
import { scheduleFields, tags } from '../../wire/schedule.js';
import { calendarInput } from '../../wire/schedule-policy.js';
import type { Kind } from './kinds.js';

type Schema = z.core.$ZodType;

export const rulesFile = z.object({ rules: rulesRequest });

export const FILE_SCHEMAS: Record<Kind, z.ZodType> = {
  task: taskDef,
  workflow: workflowDef,
  calendar: calendarInput,
  schedule: z.object({ ...scheduleFields, tags: tags.default([]) }),
  rules: rulesFile,
};

/** The server sets these. A file may have them, because a reply can be saved as a file. */
export const SERVER_FIELDS =
  'createTime updateTime updatedTime createdBy updatedBy nextRunTime revision managedBy pausedByOwner warnings warningDetails'.split(
    ' ',
  );

export interface ObjectLayout {
  type: 'object';
  /** In the schema's order. */
  fields: ReadonlyMap<string, Schema>;
  defaults: ReadonlyMap<string, unknown>;
  /** Definitions keep the fields that they do not know; everything else drops or refuses them. */
  keepsUnknownKeys: boolean;
}

type Layout = ObjectLayout | { type: 'array' | 'record'; item: Schema } | { type: 'other' };
type Visit = (object: ObjectLayout, fields: JsonObject, path: readonly string[]) => JsonObject;

/** Rebuilds a value from the inside out, visiting each object whose keys a schema lists. Users' own data is not visited. */
export function mapObjects(kind: Kind, value: JsonObject, visit: Visit): JsonObject {
  const mapped = walk(FILE_SCHEMAS[kind], value, [], visit);
  return isJsonObject(mapped) ? mapped : value;
}

function walk(schema: Schema, value: unknown, path: readonly string[], visit: Visit): unknown {
  const layout = layoutOf(schema);
  if (layout.type === 'array') {
    if (!Array.isArray(value) || value.length === 0) return value;
    return value.map((item, at) => walk(layout.item, item, [...path, String(at)], visit));
  }
  if (layout.type === 'other' || !isJsonObject(value)) return value;
  let fields = value;
  for (const key in value) {
    const child = value[key];
    if (typeof child !== 'object') continue;
    const type = layout.type === 'object' ? layout.fields.get(key) : layout.item;
    const mapped = type ? walk(type, child, [...path, key], visit) : child;
    if (mapped === child) continue;
    if (fields === value) fields = Object.assign({}, value);
    fields[key] = mapped;
  }
  return layout.type === 'object' ? visit(layout, fields, path) : fields;
}

/** Inspecting a schema is slow, and an export does it for every field of every resource. */
const layouts = new WeakMap<Schema, Layout>();

function layoutOf(schema: Schema): Layout {
  let layout = layouts.get(schema);
  if (!layout) {
    layout = inspect(schema);
    layouts.set(schema, layout);
  }
  return layout;
}

function inspect(schema: Schema): Layout {
  if (schema instanceof z.ZodPipe) return inspect(schema.out);
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodLazy)
    return inspect(schema.unwrap());
  if (schema instanceof z.ZodArray) return { type: 'array', item: schema.element };
  if (schema instanceof z.ZodRecord && !(schema.valueType instanceof z.ZodUnknown))
    return { type: 'record', item: schema.valueType };
  if (!(schema instanceof z.ZodObject)) return { type: 'other' };
  const fields = new Map<string, Schema>(Object.entries(schema.shape));
  const defaults = new Map<string, unknown>();
  for (const [key, field] of fields) if (field instanceof z.ZodDefault) defaults.set(key, field.def.defaultValue);
  return { type: 'object', fields, defaults, keepsUnknownKeys: schema.def.catchall instanceof z.ZodUnknown };
}
