import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDuration } from '../src/common/duration.js';

test.each([
  ['500ms', 500],
  [' 1H 30m ', 5_400_000],
  ['1.5s', 1500],
  ['P1DT2H', 93_600_000],
  ['250', 250],
])('%j is %i ms', (text, ms) => expect(parseDuration(text)).toBe(ms));

test.each(['', 'P', 'PT', '-1s', '1s1h', '1w', 'P1M', '1e3', '999999999999999d'])('%j is no duration', (text) => {
  expect(parseDuration(text)).toBeUndefined();
});

test('the short and the ISO spelling of random amounts agree with their sum', () => {
  const amount = fc.nat(5000);
  fc.assert(
    fc.property(amount, amount, amount, amount, (d, h, m, s) => {
      const ms = (((d * 24 + h) * 60 + m) * 60 + s) * 1000;
      expect([parseDuration(`${d}d${h}h ${m}m${s}s`), parseDuration(`P${d}DT${h}H${m}M${s}S`)]).toEqual([ms, ms]);
    }),
    { seed: 3, numRuns: 300 },
  );
});

test('random text is a whole number of milliseconds, or no duration', () => {
  const parts = fc.constantFrom(...'0 7 999999999999999 . - P T d h m s ms'.split(' '), ' ');
  fc.assert(
    fc.property(fc.array(parts, { maxLength: 8 }), (all) => {
      const ms = parseDuration(all.join(''));
      return ms === undefined || (Number.isSafeInteger(ms) && ms >= 0 && /\d/.test(all.join('')));
    }),
    { seed: 3, numRuns: 3000 },
  );
});
