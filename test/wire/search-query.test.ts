import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InvalidInput } from '../../src/common/errors.js';
import { parseSearchQuery, parseSort } from '../../src/wire/search-query.js';

const parsed = (text) => parseSearchQuery(text).map(({ field, operator, values }) => [field, operator, ...values]);

describe('a search query', () => {
  test.each([
    ['', []],
    [' * ', []],
    ['nightly', [['', '=', 'nightly']]],
    ["bob's-report", [['', '=', "bob's-report"]]],
    ['"two words"', [['', '=', 'two words']]],
    ['parentWorkflowId=""', [['parentWorkflowId', '=', '']]],
    ['status in ( A, "B,C",d e )', [['status', 'IN', 'A', 'B,C', 'd e']]],
    [
      'a==1 and b<>2',
      [
        ['a', '=', '1'],
        ['b', '!=', '2'],
      ],
    ],
    [
      "(a>=1 AND (b = 'x AND y')) And c<2027-01-01T00:00:00Z",
      [
        ['a', '>=', '1'],
        ['b', '=', 'x AND y'],
        ['c', '<', '2027-01-01T00:00:00Z'],
      ],
    ],
  ])('%j is read', (text, clauses) => expect(parsed(text)).toEqual(clauses));

  test.each([
    ['a=1 OR a=2', /OR is not supported/],
    ['a=1 b=2', /expected AND at character 5/],
    ['a=1 AND', /expected a field at the end/],
    ['a= AND b=1', /expected a value for a/],
    ['a NOT IN (1)', /found "NOT"/],
    ['a BETWEEN 1 AND 2', /found "BETWEEN"/],
    ['a IN ()', /expected a value/],
    ['a IN (1', /expected "," or "\)"/],
    ['(a=1', /expected "\)"/],
    ['a="open', /quote is not closed/],
    ['""=1', /not the name of a field/],
    ['a=\0', /NUL/],
    [Array(51).fill('a=1').join(' AND '), /at most 50 clauses/],
    ['a'.repeat(100_001), /at most 100000/],
  ])('is refused with the cause: case %#', (text, reason) => {
    expect(() => parseSearchQuery(text)).toThrow(/^query: /);
    expect(() => parseSearchQuery(text)).toThrow(reason);
  });

  test('of random clauses reads back the same in any spacing and letter case', () => {
    const operator = fc.constantFrom('=', '!=', '<', '>', '<=', '>=', 'IN');
    const clause = fc.tuple(fc.stringMatching(/^f\w{0,8}$/), operator, fc.string({ unit: 'grapheme' }), fc.string());
    const quoted = (value) => `"${value.replace(/["\\]/g, '\\$&')}"`;
    fc.assert(
      fc.property(
        fc.array(clause, { minLength: 1, maxLength: 5 }),
        fc.constantFrom('', ' ', '\t\n'),
        (clauses, gap) => {
          const texts = clauses.map(([field, sign, a, b]) =>
            (sign === 'IN' ? [field, ' iN', '(', quoted(a), ',', quoted(b), ')'] : [field, sign, quoted(a)]).join(gap),
          );
          expect(parsed(texts.join(`${gap}aNd `))).toEqual(
            clauses.map((all) => (all[1] === 'IN' ? all : all.slice(0, 3))),
          );
        },
      ),
      { seed: 12, numRuns: 300 },
    );
  });

  test('of random text is refused as input, or read with none of its words dropped', () => {
    const parts = fc.constantFrom(...'w w w AND OR IN ( ) , = < ! " \' \\'.split(' '), ' ', ' ', ' ');
    fc.assert(
      fc.property(fc.array(parts, { maxLength: 10 }), (all) => {
        const text = all.join('');
        let clauses: unknown;
        try {
          clauses = parsed(text);
        } catch (error) {
          return void expect(error).toBeInstanceOf(InvalidInput);
        }
        expect(JSON.stringify(clauses).match(/w/g)).toEqual(text.match(/w/g));
      }),
      { seed: 12, numRuns: 3000 },
    );
  });
});

describe('a sort', () => {
  test.each([
    ['', []],
    ['asc', [{ field: undefined, descending: false }]],
    [
      'a:ASC| b : desc',
      [
        { field: 'a', descending: false },
        { field: 'b', descending: true },
      ],
    ],
    ['a', [{ field: 'a', descending: false }]],
  ])('%j is read', (text, keys) => expect(parseSort(text)).toEqual(keys));

  test.each(['a:UP', 'a;b', ':ASC', 'a|'.repeat(11)])('%j is refused', (text) => {
    expect(() => parseSort(text)).toThrow(/^sort: /);
  });
});
