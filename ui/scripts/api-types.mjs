/** Turns an OpenAPI document into the text of src/api/schema.d.ts: the types of the routes that the page calls. */

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import openapiTS, { astToString } from 'openapi-typescript';

const SOURCES = fileURLToPath(new URL('../src', import.meta.url));
const HEADER = '/** Generated from the OpenAPI spec by `npm run ui:types`. Do not edit. */\n\n';

export const SCHEMA_FILE = join(SOURCES, 'api/schema.d.ts');

/** The token route exists only with credentials on. */
export const SERVER_SETTINGS = {
  'downbeat.auth.key-id': 'types',
  'downbeat.auth.key-secret': 'only-for-reading-the-spec',
};

function calledPaths() {
  const files = readdirSync(SOURCES, { recursive: true }).filter((name) => /(?<!\.d)\.tsx?$/.test(name));
  const code = files.map((name) => readFileSync(join(SOURCES, name), 'utf8')).join('\n');
  return new Set(code.match(/(?<=api\.[A-Z]+\(\s*')[^']+/g));
}

const sortedPick = (object, names) =>
  Object.fromEntries([...names].sort().flatMap((name) => (name in object ? [[name, object[name]]] : [])));

const schemasNamedIn = (part) => JSON.stringify(part).match(/(?<=#\/components\/schemas\/)[^"/]+/g) ?? [];

export async function typesOf({ openapi, info, paths: allPaths, components: { schemas } }) {
  const paths = sortedPick(allPaths, calledPaths());
  const used = new Set(schemasNamedIn(paths));
  for (const name of used) for (const inner of schemasNamedIn(schemas[name])) used.add(inner);
  const document = { openapi, info, paths, components: { schemas: sortedPick(schemas, used) } };
  return HEADER + astToString(await openapiTS(document, { defaultNonNullable: false, silent: true }));
}
