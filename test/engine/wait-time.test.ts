import fc from 'fast-check';
import { expect, test } from 'vitest';
import { waitEnd, waitProblems } from '../../src/engine/wait-time.js';

test.each([
  ['2s', 2],
  [' 1 Day  2hrs 3 mins 4 seconds ', 93_784],
  ['90m', 5400],
  ['0s', 0],
])('a duration of %j counts from now', (duration, seconds) => {
  expect(waitEnd({ duration }, 1000)).toBe(1000 + seconds * 1000);
});

test.each([
  ['2027-03-01', '2027-03-01T00:00Z'],
  ['2027-3-1 9:30', '2027-03-01T09:30Z'],
  ['2027-07-01 09:30 PST', '2027-07-01T17:30Z'],
  ['2027-07-01 09:30 GMT+02:00', '2027-07-01T07:30Z'],
  ['2027-07-01 09:30 -0400', '2027-07-01T13:30Z'],
  ['2027-07-01 09:30 Europe/Berlin', '2027-07-01T07:30Z'],
  ['2027-03-28 02:30 Europe/Berlin', '2027-03-28T01:30Z'],
  ['2027-10-31 02:30 Europe/Berlin', '2027-10-31T00:30Z'],
])('until %j is %s', (until, instant) => expect(waitEnd({ until }, 0)).toBe(Date.parse(instant)));

test('with neither, a task waits for an update', () => {
  expect(waitEnd({ duration: ' ', until: null }, 0)).toBeUndefined();
});

test.each([
  [{ duration: '1s 1m' }, 'duration'],
  [{ duration: '1.5h' }, 'duration'],
  [{ duration: '500ms' }, 'duration'],
  [{ duration: 5 }, 'duration'],
  [{ until: '2027-02-30' }, 'until'],
  [{ until: '2027-01-01 24:00' }, 'until'],
  [{ until: '2027-01-01 10:00 Mars' }, 'until'],
  [{ duration: '${a.b}', until: '${a.c}' }, 'until'],
])('%j is refused', (input, key) => {
  expect(waitProblems(input)).toMatchObject([{ path: `inputParameters.${key}` }]);
});

test('an expression is left for the run to resolve', () => {
  expect(waitProblems({ duration: '${workflow.input.n} seconds' })).toEqual([]);
});

test('random text gives a whole instant or a named problem', () => {
  const parts = fc.constantFrom(
    ...'0 1 12 99999999999 2027-01-01 0000-01-01 - : 10:30 d h min s UTC Asia/Tokyo +99'.split(' '),
    ' ',
    ' ',
  );
  fc.assert(
    fc.property(fc.array(parts, { minLength: 1, maxLength: 6 }), fc.constantFrom('duration', 'until'), (all, key) => {
      const input = { [key]: all.join('') };
      return waitProblems(input).length === 1 || !Number.isNaN(new Date(waitEnd(input, 0) ?? 0).getTime());
    }),
    { seed: 7, numRuns: 3000 },
  );
});
