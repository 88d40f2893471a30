/** The JSON Schema of the files that `apply` reads, so that editors can complete and check them. */

import { z } from 'zod';
import { isJsonObject, type JsonObject } from '../../common/json.js';
import { KINDS, type Kind } from './kinds.js';
import { FILE_SCHEMAS, SERVER_FIELDS } from './layout.js';

/** A resource is checked as the first kind of which it has a key, and otherwise as a task definition. */
const RECOGNIZED_BY: [Kind, string[]][] = [
  ['schedule', ['cronExpression', 'cronSchedules', 'startWorkflowRequest']],
  ['workflow', ['tasks']],
  ['calendar', ['dates', 'ranges', 'weekdays']],
  ['rules', ['rules']],
];

const ref = (name: string): JsonObject => ({ $ref: `#/definitions/${name}` });

const choice = (test: JsonObject, then: JsonObject, otherwise: JsonObject): JsonObject => ({
  if: test,
  then,
  else: otherwise,
});

export function applyFileSchema(): JsonObject {
  const kinds = z.object(Object.fromEntries(KINDS.map((kind) => [kind, FILE_SCHEMAS[kind]])));
  const generated = z.toJSONSchema(kinds, {
    target: 'draft-7',
    io: 'input',
    unrepresentable: 'any',
    override: ({ zodSchema, jsonSchema }) => {
      delete jsonSchema.id;
      if (zodSchema instanceof z.ZodObject && !zodSchema.def.catchall) jsonSchema.additionalProperties = false;
    },
  });
  const definitions: JsonObject = { ...(isJsonObject(generated.definitions) && generated.definitions) };
  for (const kind of KINDS) definitions[kind] = atTopLevel(kind, generated.properties?.[kind]);
  definitions.resource = RECOGNIZED_BY.reduceRight(
    (otherwise, [kind, keys]) => choice({ anyOf: keys.map((key) => ({ required: [key] })) }, ref(kind), otherwise),
    ref('task'),
  );
  return {
    $schema: generated.$schema,
    title: 'A file for downbeat apply',
    description:
      'A schedule, calendar, workflow definition, task definition or the retention rules, or a list of them.',
    ...choice({ type: 'array' }, { type: 'array', items: ref('resource') }, ref('resource')),
    definitions,
  };
}

/** A saved reply is a valid file, so the fields that the server sets are allowed. */
function atTopLevel(kind: Kind, schema: unknown): unknown {
  if (!isJsonObject(schema) || !isJsonObject(schema.properties)) return schema;
  const ignored = Object.fromEntries(
    SERVER_FIELDS.map((field) => [field, { description: 'Ignored: the server sets it.' }]),
  );
  return {
    ...schema,
    properties: { ...schema.properties, ...ignored },
    ...(kind === 'calendar' && { required: ['name'] }),
  };
}
