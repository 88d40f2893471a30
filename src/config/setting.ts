/** How one setting is declared. Loading, validation and the settings page all follow from these declarations. */

import { DURATION_EXAMPLES, parseDuration } from '../common/duration.js';

export interface Setting<Value, Key extends string = string> {
  key: Key;
  /** As a user would write it; undefined when unset by default. */
  defaultText: string | undefined;
  description: string;
  /** Numbers, booleans, durations and choices may be followed by a `# comment`; text may not. */
  kind: 'boolean' | 'number' | 'duration' | 'choice' | 'text';
  /** Throws an error that says what is wrong with the text. */
  parse(text: string | undefined): Value;
  aliases?: readonly string[];
  /** Kept out of logs, messages and replies. */
  secret?: boolean;
}

export type ValuesOf<Group> = { [Name in keyof Group]: Group[Name] extends Setting<infer Value> ? Value : never };

interface Range {
  min?: number;
  max?: number;
}

function declare<Value, Key extends string>(
  kind: Setting<Value>['kind'],
  key: Key,
  defaultText: string,
  description: string,
  parse: (text: string) => Value,
): Setting<Value, Key> {
  return { kind, key, defaultText, description, parse: (given) => parse(given ?? defaultText) };
}

function within(value: number, { min = 0, max = Number.MAX_SAFE_INTEGER }: Range, unit = ''): number {
  if (value < min) throw new Error(`must be at least ${min}${unit}`);
  if (value > max) throw new Error(`must be at most ${max}${unit}`);
  return value;
}

export function boolean<Key extends string>(key: Key, byDefault: boolean, description: string): Setting<boolean, Key> {
  return declare('boolean', key, String(byDefault), description, (given) => {
    if (/^(true|on|yes|1)$/i.test(given)) return true;
    if (/^(false|off|no|0)$/i.test(given)) return false;
    throw new Error('must be true or false');
  });
}

export function integer<Key extends string>(
  key: Key,
  byDefault: number,
  description: string,
  range: Range = {},
): Setting<number, Key> {
  return declare('number', key, String(byDefault), description, (given) => {
    if (!/^[+-]?\d+$/.test(given)) throw new Error('must be a whole number');
    return within(Number(given), range);
  });
}

export function decimal<Key extends string>(
  key: Key,
  byDefault: number,
  description: string,
  range: Range = {},
): Setting<number, Key> {
  return declare('number', key, String(byDefault), description, (given) => {
    if (!/^[+-]?(\d+(\.\d*)?|\.\d+)$/.test(given)) throw new Error('must be a number');
    return within(Number(given), range);
  });
}

/** In milliseconds, as is a bare number. */
export function duration<Key extends string>(
  key: Key,
  byDefault: string,
  description: string,
  range: Range = {},
): Setting<number, Key> {
  return declare('duration', key, byDefault, description, (given) => {
    const ms = parseDuration(given);
    if (ms === undefined) throw new Error(`must be a duration such as ${DURATION_EXAMPLES}`);
    return within(ms, range, ' ms');
  });
}

export function choice<const Choice extends string, Key extends string>(
  key: Key,
  choices: readonly [byDefault: Choice, ...Choice[]],
  description: string,
): Setting<Choice, Key> {
  return declare('choice', key, choices[0], description, (given) => {
    const chosen = choices.find((candidate) => candidate === given.toLowerCase());
    if (chosen === undefined) throw new Error(`must be one of ${choices.join(', ')}`);
    return chosen;
  });
}

/** `check` throws to refuse the text. */
export function text<Key extends string>(
  key: Key,
  byDefault: string,
  description: string,
  check?: (text: string) => unknown,
): Setting<string, Key> {
  return declare('text', key, byDefault, description, (given) => {
    check?.(given);
    return given;
  });
}

/** Items with commas between them, which is also how a YAML list arrives. `check` throws to refuse an item. */
export function list<Key extends string>(
  key: Key,
  description: string,
  check?: (item: string) => unknown,
): Setting<string[], Key> {
  const parse = (given = ''): string[] => {
    const items = given
      .split(',')
      .map((item) => item.trim())
      .filter((item) => item !== '');
    for (const item of items) check?.(item);
    return items;
  };
  return { ...optionalText(key, description), parse };
}

/** Empty text counts as unset. */
export function optionalText<Key extends string>(
  key: Key,
  description: string,
  check?: (text: string) => unknown,
): Setting<string | undefined, Key> {
  const { parse } = text(key, '', description, check);
  return {
    kind: 'text',
    key,
    defaultText: undefined,
    description,
    parse: (given) => (given ? parse(given) : undefined),
  };
}
