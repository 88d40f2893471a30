/** JSON that keeps integers beyond 2^53 exact. The page uses the server's own parser and printer. */

import { parse as refuseRepeatedKeys } from 'lossless-json';
import { checkStorable, indentJson, isJsonObject, type JsonObject, parseJson } from '../../../src/common/json.js';

export { UNQUOTED_LONG_INTEGER } from '../../../src/common/json.js';
export { isJsonObject, type JsonObject, parseJson };

export const stringifyJson = (value: unknown, indent = 0): string => indentJson(value, indent);

/** For what a person typed: throws rather than lose any of it. Blank text is the empty object. */
export function parseTypedObject(text: string): JsonObject {
  if (text.trim() === '') return {};
  const value = parseJson(text);
  checkStorable(value);
  refuseRepeatedKeys(text);
  if (!isJsonObject(value)) throw new Error('Must be a JSON object, such as {"region": "eu"}');
  return value;
}
