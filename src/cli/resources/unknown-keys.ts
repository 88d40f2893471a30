/** Finds unknown keys, which the API would silently ignore. */

import type { FieldProblem } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import { nearest, suggestion } from '../../common/suggest.js';
import { CONDUCTORS_KEYS } from '../../wire/definitions.js';
import type { Kind } from './kinds.js';
import { mapObjects, SERVER_FIELDS } from './layout.js';

export interface UnknownKeys {
  errors: FieldProblem[];
  warnings: FieldProblem[];
}

/** In a definition, where other tools add keys such as `label`, only a likely misspelling is an error. */
export function unknownKeys(kind: Kind, value: JsonObject, allowedInDefinitions: boolean): UnknownKeys {
  const found: UnknownKeys = { errors: [], warnings: [] };
  mapObjects(kind, value, (object, fields, parents) => {
    const isDefinition = object.keepsUnknownKeys;
    if (isDefinition && allowedInDefinitions) return fields;
    for (const key of Object.keys(fields)) {
      if (object.fields.has(key) || (isDefinition && CONDUCTORS_KEYS.includes(key))) continue;
      if ((isDefinition || parents.length === 0) && SERVER_FIELDS.includes(key)) continue;
      const [path, own] = [[...parents, key].join('.'), [...object.fields.keys()]];
      if (!isDefinition) {
        found.errors.push({ path, message: `unknown key; ${suggestion(meantBy(key, own) ?? key, own)}` });
        continue;
      }
      const meant = misspelt(key, [...own, ...CONDUCTORS_KEYS]);
      if (meant)
        found.errors.push({
          path,
          message: `unknown key; did you mean ${meant}? (--allow-unknown-keys sends it as it is)`,
        });
      else found.warnings.push({ path, message: 'unknown key; it has no effect' });
    }
    return fields;
  });
  return found;
}

/** People shorten long keys (`cron`, `catchup`) as often as they mistype them. */
function meantBy(key: string, known: readonly string[]): string | undefined {
  if (/^(tz|time_?zone)$/i.test(key) && known.includes('zoneId')) return 'zoneId';
  const holdsIt = (candidate: string): boolean => key.length > 3 && candidate.toLowerCase().includes(key.toLowerCase());
  return known.find(holdsIt) ?? nearest(key, known);
}

/** The known key that differs only in letter case, separators, a typing mistake or a shortened end. */
function misspelt(key: string, known: readonly string[]): string | undefined {
  const given = key.replace(/[\s_-]/g, '').toLowerCase();
  const isShortFor = (candidate: string): boolean =>
    given.length >= 7 && candidate.toLowerCase().startsWith(given.replace(/s$/, ''));
  return nearest(given, known) ?? known.find(isShortFor);
}
