import { expect, test } from 'vitest';
import { z } from 'zod';
import { dictionaryOf, listOf, MAX_PROBLEMS_SHOWN } from '../../src/wire/collections.js';
import { name, parseInput } from '../../src/wire/fields.js';

const item = z.object({ size: z.int().default(1) });
const ours = dictionaryOf(name, listOf(item).min(1).max(3));
const zods = z.record(name, z.array(item).min(1).max(3));

test("they have the JSON schema of zod's own", () => {
  expect(z.toJSONSchema(ours)).toEqual(z.toJSONSchema(zods));
});

test.each([{ a: [{}, { size: 2 }] }, { a: [] }, { a: [{}, {}, {}, {}] }, { a: [{}, { size: 'x' }], b: 1 }, [[]], null])(
  "they read %j as zod's own do",
  (value) => {
    const outcome = ({ data, error }) => data ?? error.issues.map(({ path, message }) => [path, message]);
    expect(outcome(ours.safeParse(value))).toEqual(outcome(zods.safeParse(value)));
  },
);

test('they stop reading at the faults that can be shown', () => {
  const many = Array(1000).fill('');
  expect(listOf(name).safeParse(many).error?.issues).toHaveLength(MAX_PROBLEMS_SHOWN);
  expect(dictionaryOf(name, name).safeParse({ ...many }).error?.issues).toHaveLength(MAX_PROBLEMS_SHOWN);
});

test('a refused key is given its reason', () => {
  expect(() => parseInput(ours, { 'a\0': [{}] })).toThrow('the key must not contain NUL');
});
