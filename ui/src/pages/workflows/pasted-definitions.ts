/** Reads pasted workflow definitions, and applies a warning's correction to the text. */

import { isJsonObject, type JsonObject, parseTypedObject, stringifyJson } from '../../api/json.js';

export type Pasted = { definitions: JsonObject[]; isList: boolean } | { problem: string };

export function readPasted(text: string): Pasted {
  const json = text.trim();
  if (json === '') return { definitions: [], isList: false };
  try {
    // Parsed by itself first, so that a syntax error gives its true position.
    JSON.parse(json);
    const { value } = parseTypedObject(`{"value":${json}}`);
    const definitions: unknown[] = [value].flat();
    if (definitions.every(isJsonObject)) return { definitions, isList: Array.isArray(value) };
    return { problem: 'Paste a workflow definition, which is a JSON object, or a list of them.' };
  } catch (error) {
    return { problem: `Not valid JSON: ${error instanceof Error ? error.message : error}` };
  }
}

/** The text, with the field at a dotted path of one definition set to `value`. */
export function corrected(text: string, index: number, field: string, value: unknown): string {
  const pasted = readPasted(text);
  if ('problem' in pasted) return text;
  const keys = field.split('.');
  const last = keys.pop() ?? '';
  let holder: unknown = pasted.definitions[index];
  for (const key of keys) holder = typeof holder === 'object' && holder ? Reflect.get(holder, key) : undefined;
  if (isJsonObject(holder)) holder[last] = value;
  return stringifyJson(pasted.isList ? pasted.definitions : pasted.definitions[0], 2);
}
