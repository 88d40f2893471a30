/** Reads `--date-input "day=slot, add -1d, format yyyy-MM-dd"` into an entry of `policy.inputs`. */

import { InvalidInput } from '../../../common/errors.js';
import type { JsonObject } from '../../../common/json.js';

/** Only a comma before a key separates, so that a pattern may hold one. */
const SEPARATOR = /,\s*(?=(?:add|start-?of|format)\b)/i;

export function dateInputsFrom(options: readonly string[]): JsonObject {
  const entries = options.map((option) => {
    const [, name, definition] = /^([^=]+)=(.+)$/.exec(option) ?? [];
    if (name === undefined || definition === undefined) {
      throw InvalidInput.at('--date-input', `'${option}' must look like "day=slot, add -1d, format yyyy-MM-dd"`);
    }
    const [from = '', ...parts] = definition.split(SEPARATOR);
    const fields = parts.map((part) => {
      const [, key = '', value = ''] = /^([a-z-]+)[\s:=]*(.*)$/i.exec(part) ?? [];
      return [/^start/i.test(key) ? 'startOf' : key.toLowerCase(), value.trim()];
    });
    return [name.trim(), { from: from.trim(), ...Object.fromEntries(fields) }];
  });
  return Object.fromEntries(entries);
}
