/** JSON that keeps integers beyond 2^53 exact, as bigint. All of users' data is read and written through it. */

import { parse as parseLosslessly, stringify as stringifyLosslessly } from 'lossless-json';
import { InvalidInput, messageOf } from './errors.js';

export type JsonObject = Record<string, unknown>;

export const MAX_JSON_DEPTH = 200;

const UNQUOTED_LONG_INTEGER = /(?:^|[:,[])\s*-?\d{16}/;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isEmptyObject(value: JsonObject): boolean {
  for (const _ in value) return false;
  return true;
}

function parseNumber(text: string): number | bigint {
  const value = Number(text);
  return Number.isSafeInteger(value) || !/^-?\d+$/.test(text) ? value : BigInt(text);
}

function parseLongIntegers(text: string): unknown {
  return parseLosslessly(text, undefined, { parseNumber, onDuplicateKey: ({ newValue }) => newValue });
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
    return stringifyLosslessly(value) ?? 'null';
  }
}

/** For text from outside: refuses by name whatever could not be stored unchanged. */
export function parseForeignJson(text: string): unknown {
  const body = text.replace(/^\uFEFF/, '');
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
export function checkStorable(value: unknown, path: string[] = []): void {
  const refuse = (message: string): InvalidInput => InvalidInput.at(path.slice(0, 12).join('.') || 'body', message);
  if (typeof value === 'number' && !Number.isFinite(value)) throw refuse('the number is too large');
  if (typeof value !== 'object' || value === null) return;
  if (path.length >= MAX_JSON_DEPTH) throw refuse(`nested more than ${MAX_JSON_DEPTH} levels deep`);
  for (const [key, child] of Object.entries(value)) {
    if (key === '__proto__') throw refuse('the key "__proto__" is not allowed');
    path.push(key);
    checkStorable(child, path);
    path.pop();
  }
}
