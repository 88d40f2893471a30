/** JSON that keeps integers beyond 2^53 exact, as bigint. All of users' data goes through it, in the page too. */

import { InvalidInput, messageOf } from './errors.js';

export type JsonObject = Record<string, unknown>;

export const MAX_JSON_DEPTH = 200;
/** Objects and arrays in one text; a text of over ten million characters may have one for every ten. */
const MAX_JSON_CONTAINERS = 1_000_000;

export const UNQUOTED_LONG_INTEGER = /(?:^|[:,[])\s*-?\d{16}/;
const ESCAPE_QUOTE_OR_LONG_INTEGER = /\\.|"|(?<![\d.eE+-])-?[1-9]\d{15,}(?![\d.eE])/g;
/** A long integer passes through the native parser and printer as text behind this mark, which never leaves here. */
const MARK = crypto.getRandomValues(new Uint32Array(4)).join('x');
const MARKED_INTEGER = new RegExp(`"${MARK}(-?\\d+)"`, 'g');

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isEmptyObject(value: JsonObject): boolean {
  for (const _ in value) return false;
  return true;
}

function reviveMarked(value: unknown): unknown {
  if (typeof value === 'string') return value.startsWith(MARK) ? BigInt(value.slice(MARK.length)) : value;
  if (Array.isArray(value)) for (const [index, item] of value.entries()) value[index] = reviveMarked(item);
  else if (isJsonObject(value)) for (const key of Object.keys(value)) value[key] = reviveMarked(value[key]);
  return value;
}

function parseLongIntegers(text: string): unknown {
  let inString = false;
  let copied = 0;
  let marked = '';
  for (const { 0: token, index } of text.matchAll(ESCAPE_QUOTE_OR_LONG_INTEGER)) {
    if (token === '"') inString = !inString;
    else if (!inString && !Number.isSafeInteger(Number(token))) {
      marked += `${text.slice(copied, index)}"${MARK}${token}"`;
      copied = index + token.length;
    }
  }
  return reviveMarked(JSON.parse(marked + text.slice(copied)));
}

/** For text that Downbeat wrote itself. */
export function parseJson(text: string): unknown {
  return UNQUOTED_LONG_INTEGER.test(text) ? parseLongIntegers(text) : JSON.parse(text);
}

export function stringifyJson(value: unknown): string {
  try {
    return JSON.stringify(value) ?? 'null';
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    return indentJson(value, 0);
  }
}

export function indentJson(value: unknown, spaces: number): string {
  const marked = JSON.stringify(value, (_, field) => (typeof field === 'bigint' ? MARK + field : field), spaces);
  return marked?.replace(MARKED_INTEGER, '$1') ?? 'null';
}

/** `{}` is two bytes of text and about sixty of memory, so these are counted before any is built. */
function refuseCrowded(text: string): void {
  const most = Math.max(MAX_JSON_CONTAINERS, Math.floor(text.length / 10));
  if (text.length <= most) return;
  let inString = false;
  let containers = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '\\') at++;
    else if (character === '"') inString = !inString;
    else if (!inString && (character === '{' || character === '[') && ++containers > most) {
      throw InvalidInput.at('body', `holds more than ${most} objects and arrays`);
    }
  }
}

/** For text from outside: refuses by name whatever could not be stored unchanged. */
export function parseForeignJson(text: string): unknown {
  const body = text.replace(/^\uFEFF/, '');
  refuseCrowded(body);
  let value: unknown;
  try {
    value = JSON.parse(body);
  } catch (error) {
    throw InvalidInput.at('body', `not valid JSON: ${messageOf(error)}`);
  }
  checkStorable(value);
  return UNQUOTED_LONG_INTEGER.test(body) ? parseLongIntegers(body) : value;
}

/** Refuses a `__proto__` key, a number beyond a double's range, and nesting past the limit. */
export function checkStorable(value: unknown, path: (string | number)[] = []): void {
  if (typeof value === 'number' && !Number.isFinite(value)) throw unstorable(path, 'the number is too large');
  if (typeof value !== 'object' || value === null) return;
  if (path.length >= MAX_JSON_DEPTH) throw unstorable(path, `nested more than ${MAX_JSON_DEPTH} levels deep`);
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    if (key === '__proto__') throw unstorable(path, 'the key "__proto__" is not allowed');
    path.push(key);
    checkStorable(Reflect.get(value, key), path);
    path.pop();
  }
}

function unstorable(path: (string | number)[], message: string): InvalidInput {
  return InvalidInput.at(path.slice(0, 12).join('.') || 'body', message);
}
