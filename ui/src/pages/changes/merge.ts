/** Combines what was typed with what someone else saved meanwhile. Where both changed a field, what was typed wins. */

import { isJsonObject } from '../../api/json.js';

const isSame = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

function merged(base: unknown, typed: unknown, saved: unknown): unknown {
  if (isSame(base, typed)) return saved;
  if (isSame(base, saved)) return typed;
  if (isJsonObject(base) && isJsonObject(typed) && isJsonObject(saved))
    return Object.fromEntries(
      Object.keys({ ...saved, ...typed }).map((key) => [key, merged(base[key], typed[key], saved[key])]),
    );
  if (!Array.isArray(base) || !Array.isArray(typed) || !Array.isArray(saved)) return typed;
  if ([...typed, ...saved].every((item) => typeof item === 'string')) {
    const stays = (item: string): boolean => !base.includes(item) || (typed.includes(item) && saved.includes(item));
    return [...new Set([...saved, ...typed])].filter(stays);
  }
  // Rows, such as a cron with its zone, are merged field by field unless one side added or removed a row.
  const areAligned = base.length === typed.length && base.length === saved.length;
  return areAligned ? typed.map((row, index) => merged(base[index], row, saved[index])) : typed;
}

export function mergeDrafts<Draft extends object>(base: Draft, typed: Draft, saved: Draft): Draft {
  return Object.assign({ ...typed }, merged(base, typed, saved));
}
