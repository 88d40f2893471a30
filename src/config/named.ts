/** Settings that repeat under names of the user's choice. Their declared keys hold `.NAME.` in the name's place. */

import { nearest } from '../common/suggest.js';
import { relaxed } from './entry.js';
import type { Setting, ValuesOf } from './setting.js';

const PLACEHOLDER = '.NAME.';

export type Named<Group> = ValuesOf<Group> & { name: string };

/** A pattern for every relaxed spelling of part of a key. */
const anySpelling = (part: string): string => part.replace(/[.-]/g, '[-_.]?');

/** The name in `key`, if it is a spelling of the declared key. Names are in lower case, with `-` for `_`. */
function nameIn(key: string, declared: string): string | undefined {
  const [before = '', after] = declared.split(PLACEHOLDER);
  if (after === undefined) return undefined;
  const pattern = new RegExp(`^${anySpelling(before)}[._]([a-z0-9][\\w-]{0,63})[._]${anySpelling(after)}$`, 'i');
  return pattern.exec(key)?.[1]?.toLowerCase().replaceAll('_', '-');
}

/** The declaration that `key` repeats, with the name filled in. The shortest name wins: `a_routing_key` is `a`'s. */
export function namedSetting(key: string, declared: readonly Setting<unknown>[]): Setting<unknown> | undefined {
  for (const setting of declared.toSorted((a, b) => b.key.length - a.key.length)) {
    const name = nameIn(key, setting.key);
    if (name) return { ...setting, key: setting.key.replace(PLACEHOLDER, `.${name}.`) };
  }
  return undefined;
}

/** For a key that is wrong only after its name: the key that was probably meant. */
export function nearestNamedKey(key: string, declared: readonly Setting<unknown>[]): string | undefined {
  const [, stem, field = ''] = /^(.*)[._]([^._]+)$/.exec(key) ?? [];
  const siblings = declared.flatMap((setting) => {
    const own = setting.key.split(PLACEHOLDER)[1];
    const named = own && namedSetting(`${stem}.${own}`, [setting]);
    return named ? [[own, named.key] as const] : [];
  });
  const keys = new Map(siblings);
  return keys.get(nearest(field.toLowerCase(), keys.keys()) ?? '');
}

/** The values under each name that `given` uses. `team-a` in a file and `TEAMA` in the environment are one name. */
export function namedValues<Group extends Record<string, Setting<unknown>>>(
  group: Group,
  given: Record<string, string | number | boolean>,
): Named<Group>[] {
  const byName = new Map<string, { name: string; texts: Map<string, string> }>();
  for (const [key, value] of Object.entries(given)) {
    for (const setting of Object.values(group)) {
      const name = nameIn(key, setting.key);
      if (!name) continue;
      const known = byName.get(relaxed(name)) ?? { name, texts: new Map() };
      if (name.length > known.name.length) known.name = name;
      known.texts.set(setting.key, String(value));
      byName.set(relaxed(name), known);
    }
  }
  return [...byName.values()].map(({ name, texts }) => {
    const values = Object.entries(group).map(([field, { key, parse }]) => [field, parse(texts.get(key))]);
    return { ...Object.fromEntries(values), name };
  });
}
