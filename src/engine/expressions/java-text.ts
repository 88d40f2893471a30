/** Values as text, the way Java prints them: what Conductor puts in place of an expression inside a longer string. */

import { isJsonObject, stringifyJson } from '../../common/json.js';

/** `6.0`, `2.5`, and `1.0E7` outside the range from 0.001 to ten million. */
export function javaDouble(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  const withPoint = (digits: string): string => (digits.includes('.') ? digits : `${digits}.0`);
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-3 && size < 1e7)) return withPoint(String(value));
  const [digits = '', exponent] = value.toExponential().split('e');
  return `${withPoint(digits)}E${Number(exponent)}`;
}

/** `null`, `[1, a]`, `{k=v}`. */
export function javaText(value: unknown): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'number') return Number.isSafeInteger(value) ? String(value) : javaDouble(value);
  if (Array.isArray(value)) return `[${value.map(javaText).join(', ')}]`;
  if (!isJsonObject(value)) return String(value ?? null);
  const entries = Object.entries(value).map(([key, field]) => `${key}=${javaText(field)}`);
  return `{${entries.join(', ')}}`;
}

/** The matches of a wildcard, slice, scan or filter are a list of another Java class, which prints as JSON. */
export function matchesText(matches: unknown): string {
  return stringifyJson(matches).replaceAll('/', '\\/');
}
