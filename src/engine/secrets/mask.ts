/** Replaces secret values in what a server or a worker sends back, before it is stored. */

import { isJsonObject, type JsonObject } from '../../common/json.js';

const MASKED = '***';

function spellingsOf(value: string): string[] {
  const inJson = JSON.stringify(value).slice(1, -1);
  const inForm = new URLSearchParams({ v: value }).toString().slice('v='.length);
  return [value, inJson, inJson.replaceAll('/', '\\/'), encodeURIComponent(value), inForm];
}

export class Mask {
  static readonly NONE = new Mask([]);
  /** Longest first, since one secret may contain another. */
  private readonly spellings: string[];

  constructor(values: readonly string[]) {
    this.spellings = [...new Set(values.flatMap(spellingsOf))].sort((a, b) => b.length - a.length);
  }

  text(text: string): string {
    return this.spellings.reduce((masked, spelling) => masked.replaceAll(spelling, MASKED), text);
  }

  object(object: JsonObject): JsonObject {
    if (this.spellings.length === 0) return object;
    return Object.fromEntries(Object.entries(object).map(([key, value]) => [this.text(key), this.value(value)]));
  }

  private value(value: unknown): unknown {
    if (typeof value === 'string') return this.text(value);
    if (Array.isArray(value)) return value.map((item) => this.value(item));
    if (isJsonObject(value)) return this.object(value);
    return this.spellings.includes(String(value)) ? MASKED : value;
  }
}
