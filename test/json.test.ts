import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonLines } from '../src/cli/resources/write.js';
import { parseForeignJson, parseJson, stringifyJson } from '../src/common/json.js';

test('any value with 64-bit integers in it is read back as it was written', () => {
  const long = fc.bigInt({ min: 2n ** 53n, max: 2n ** 64n }).chain((value) => fc.constantFrom(value, -value));
  const text = fc.string({ unit: fc.constantFrom('"', '\\', ',', ':', '\0', '\ud800', '12345678901234567890') });
  const number = fc.constantFrom(0, Number.MAX_SAFE_INTEGER, -1234567890123456, 0.12345678901234568, 1e300);
  const values = fc.array(fc.dictionary(text, fc.oneof(long, text, number, fc.array(long)), { noNullPrototype: true }));
  const holds = (value) => void expect(parseForeignJson(stringifyJson(value))).toEqual(value);
  fc.assert(fc.property(values, holds), { seed: 1, numRuns: 200 });
});

test('long digits in a fraction or before an exponent stay a number', () => {
  expect(parseJson('[1234567890123456789.0, 1234567890123456789e1, 1e-1234567890123456789]')).toEqual([
    1234567890123456800, 12345678901234567000, 0,
  ]);
});

test('no key is special beside a 64-bit integer', () => {
  const text = '{"id":9007199254740993,"a":{"isLosslessNumber":true,"toJSON":1},"__proto__":{"b":9007199254740993}}';
  expect(stringifyJson(parseJson(text))).toBe(text);
  expect(jsonLines(parseJson(text)).join('').replaceAll(' ', '')).toBe(text);
});

test('brackets inside text do not count as objects and arrays', () => {
  const text = '"[{'.repeat(600_000);
  expect(parseForeignJson(JSON.stringify([text]))).toEqual([text]);
});
