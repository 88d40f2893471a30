/** Finds misspelt keys, which the API would silently ignore. */

import type { FieldProblem } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import { nearest, suggestion } from '../../common/suggest.js';
import type { Kind } from './kinds.js';
import { CONDUCTORS_KEYS, keepsUnknownKeys, mapObjects, STAMPS } from './layout.js';

export function unknownKeys(kind: Kind, value: JsonObject, allowedInDefinitions: boolean): FieldProblem[] {
  const problems: FieldProblem[] = [];
  mapObjects(kind, value, (object, fields, path) => {
    const isDefinition = keepsUnknownKeys(object);
    if (isDefinition && allowedInDefinitions) return fields;
    const own = Object.keys(object.shape);
    const known = [...own, ...(isDefinition ? CONDUCTORS_KEYS : []), ...(path.length === 0 ? STAMPS : [])];
    const wayOut = isDefinition ? ' (--allow-unknown-keys sends it as it is)' : '';
    for (const key of Object.keys(fields).filter((given) => !known.includes(given))) {
      problems.push({
        path: [...path, key].join('.'),
        message: `unknown key; ${suggestion(meantBy(key, own) ?? key, own)}${wayOut}`,
      });
    }
    return fields;
  });
  return problems;
}

/** People shorten long keys (`cron`, `catchup`) as often as they mistype them. */
function meantBy(key: string, known: readonly string[]): string | undefined {
  if (/^(tz|time_?zone)$/i.test(key) && known.includes('zoneId')) return 'zoneId';
  const holdsIt = (candidate: string): boolean => key.length > 3 && candidate.toLowerCase().includes(key.toLowerCase());
  return known.find(holdsIt) ?? nearest(key, known);
}
