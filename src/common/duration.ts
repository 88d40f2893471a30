/** Durations as Spring spells them: `500ms`, `2h`, `1h30m`, `PT2H`, or a bare number of some unit. */

import { DAY, HOUR, MINUTE, SECOND } from './clock.js';

export const DURATION_EXAMPLES = '500ms, 90s, 1h30m, 7d or PT2H';

const NUMBER = String.raw`(\d{1,15}(?:\.\d{1,9})?)`;
const part = (unit: string): string => `(?:${NUMBER} ?${unit} ?)?`;
const BARE = new RegExp(`^${NUMBER}$`);
const SIMPLE = new RegExp(`^(?=\\d)${['d', 'h', 'm', 's', 'ms'].map(part).join('')}$`, 'i');
const ISO = new RegExp(`^P(?=.)${part('D')}(?:T(?=.)${['H', 'M', 'S'].map(part).join('')})?$`, 'i');
const UNITS = [DAY, HOUR, MINUTE, SECOND, 1];

/** Milliseconds, or undefined when the text is no duration. */
export function parseDuration(text: string, bareUnit = 1): number | undefined {
  const trimmed = text.trim();
  const parts = SIMPLE.exec(trimmed) ?? ISO.exec(trimmed);
  const total = BARE.test(trimmed)
    ? Number(trimmed) * bareUnit
    : UNITS.reduce((sum, unit, index) => sum + Number(parts?.[index + 1] ?? 0) * unit, parts ? 0 : Number.NaN);
  return Number.isSafeInteger(Math.round(total)) ? Math.round(total) : undefined;
}
