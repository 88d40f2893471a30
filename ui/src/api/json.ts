/** JSON that keeps integers beyond 2^53 exact, as the server's does. */

import { parse } from 'lossless-json';

export type JsonObject = Record<string, unknown>;

export const LONG_INTEGER = /[:,[]\s*-?\d{16}/;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function parseNumber(text: string): number | bigint {
  const value = Number(text);
  if (/^-?\d+$/.test(text)) return Number.isSafeInteger(value) ? value : BigInt(text);
  if (!Number.isFinite(value)) throw new Error(`The number ${text} is too large`);
  return value;
}

export function parseJson(text: string): unknown {
  return parse(text, undefined, parseNumber);
}

/** lossless-json's printer would take any object with the key `isLosslessNumber` for a number. */
export function stringifyJson(value: unknown, indent?: number): string {
  const mark = `bigint${Math.random().toString(36).slice(2)}:`;
  const marked = JSON.stringify(value, (_, field) => (typeof field === 'bigint' ? mark + field : field), indent);
  return (marked ?? 'null').replace(new RegExp(`"${mark}(-?\\d+)"`, 'g'), '$1');
}

/** For what a person typed: throws rather than lose any of it. Blank text is the empty object. */
export function parseTypedObject(text: string): JsonObject {
  if (text.trim() === '') return {};
  JSON.parse(text, (key, value: unknown) => {
    if (key === '__proto__') throw new Error('The key "__proto__" is not allowed');
    return value;
  });
  const value = parseJson(text);
  if (!isJsonObject(value)) throw new Error('Must be a JSON object, such as {"region": "eu"}');
  return value;
}
