/** Date patterns in `policy.inputs` that are valid, but almost certainly give the wrong text. */

import { type DateInput, NAMED_FORMATS } from '../../wire/date-inputs.js';
import type { Warning } from '../../wire/warnings.js';

interface Mistake {
  /** Both see the pattern with its quoted text blanked out. */
  isIn: RegExp;
  wrong: RegExp;
  right: string;
  effect: string;
}

const MISTAKES: readonly Mistake[] = [
  { isIn: /^[^m]*$/, wrong: /(?<=[Hh][:.-]?)MM(?!M)/, right: 'mm', effect: "'MM' is the month, not the minutes" },
  { isIn: /^[^a]*$/, wrong: /hh/, right: 'HH', effect: "'hh' has 12 hours, so 09:00 and 21:00 give the same text" },
  {
    isIn: /^[^Mdok]*W[^Mdok]*$/,
    wrong: /yyyy/,
    right: 'kkkk',
    effect: "'yyyy' is not the week's year, so 1 January 2027 gives week 53 of 2027 instead of 2026",
  },
];

export function patternWarnings(inputs: Readonly<Record<string, DateInput>> = {}): Warning[] {
  return Object.entries(inputs).flatMap(([key, { format = 'iso' }]) => {
    if (NAMED_FORMATS.includes(format)) return [];
    const field = `policy.inputs.${key}.format`;
    const letters = format.replace(/'[^']*'/g, (text) => ' '.repeat(text.length));
    return MISTAKES.flatMap(({ isIn, wrong, right, effect }) => {
      const at = isIn.test(letters) ? letters.search(wrong) : -1;
      if (at < 0) return [];
      const value = format.slice(0, at) + right + format.slice(at + right.length);
      // A field's path is split at dots, so it cannot name a key that has one.
      const fix = key.includes('.') ? undefined : { field, value };
      return { field, message: `In ${field}, ${effect}. Use "${value}".`, fix };
    });
  });
}
