/** Reads numbers and durations as people type them. Whatever could mean two things is refused. */

export type Reading = { value: number } | { problem: string };

export const SECONDS_IN = { second: 1, minute: 60, hour: 3600, day: 86_400, week: 604_800, year: 31_536_000 };
export type TimeUnit = keyof typeof SECONDS_IN;

const SPELLINGS: [RegExp, TimeUnit][] = [
  [/^(s|secs?|seconds?)$/, 'second'],
  [/^(m|mins?|minutes?)$/, 'minute'],
  [/^(h|hrs?|hours?)$/, 'hour'],
  [/^(d|days?)$/, 'day'],
  [/^(w|wks?|weeks?)$/, 'week'],
  [/^(y|yrs?|years?)$/, 'year'],
];

export function readNumber(typed: string): Reading {
  const text = typed.normalize('NFKC').trim();
  if (/^-?[1-9]\d{0,2}\.\d{3}$/.test(text)) {
    return {
      problem: `The point could separate thousands. Write ${text.replace('.', '')}, or ${text}0 for the fraction.`,
    };
  }
  if (/^-?(\d+(\.\d*)?|\.\d+)$/.test(text)) return { value: Number(text) };
  if (/^-?[1-9]\d{0,2}([, ]\d{3})+(\.\d+)?$/.test(text)) return { value: Number(text.replace(/[, ]/g, '')) };
  return {
    problem: /^\d+,\d+$/.test(text) ? 'Use a point for a fraction, such as 1.5.' : 'Enter a number, such as 10.',
  };
}

/** The value is in `unit`s, as is a bare number. A year is 365 days. */
export function readDuration(typed: string, unit: TimeUnit): Reading {
  const text = typed.normalize('NFKC').trim().toLowerCase();
  if (/^-?[\d., ]+$/.test(text)) return readNumber(text);
  const unclear = { problem: `Enter a number of ${unit}s, or a length of time such as 2 hours or 1 year.` };
  const parts = [...text.matchAll(/([\d.][\d., ]*)([a-z]+),? *(?:and +)?/gy)];
  if (parts.map(([whole]) => whole).join('') !== text) return unclear;
  let seconds = 0;
  for (const [, amount = '', word = ''] of parts) {
    if (/^mo/.test(word)) return { problem: 'Months differ in length. Enter days, weeks or years.' };
    if (word === 'm' && unit === 'day') return { problem: 'Write out "minutes". For months, enter days.' };
    const [count, named] = [readNumber(amount), SPELLINGS.find(([spelling]) => spelling.test(word))?.[1]];
    if ('problem' in count) return count;
    if (!named) return unclear;
    seconds += count.value * SECONDS_IN[named];
  }
  return { value: Number((seconds / SECONDS_IN[unit]).toPrecision(12)) };
}

/** Exact to the millisecond: "1 year 35 days", "1 hour 30 minutes". */
export function durationInWords(value: number, unit: TimeUnit): string {
  let rest = Math.round(value * SECONDS_IN[unit] * 1000);
  const words = (['year', 'day', 'hour', 'minute', 'second'] as const).flatMap((named) => {
    const size = SECONDS_IN[named] * 1000;
    const count = named === 'second' ? rest / size : Math.floor(rest / size);
    rest -= count * size;
    return count > 0 ? [`${count} ${named}${count === 1 ? '' : 's'}`] : [];
  });
  return words.join(' ') || `0 ${unit}s`;
}
