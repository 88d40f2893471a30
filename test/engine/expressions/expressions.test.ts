import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { ExpressionError, mistakesIn, resolveParameters } from '../../../src/engine/expressions/index.js';

const recorded = JSON.parse(readFileSync(new URL('../../vectors/expressions.json', import.meta.url), 'utf8'));
const contextOf = (document) => ({
  lookUp: (name) => new Map(Object.entries(document)).get(name),
  names: () => Object.keys(document),
  taskId: 't-1',
});
const resolveValue = (template, context) => resolveParameters({ template }, context).template;
const resolve = (template, input = {}) => resolveValue(template, contextOf({ workflow: { input } }));

/** Where Conductor misreads or gives up, and we give what was meant. */
const DIFFERENT_ON_PURPOSE = new Map([
  ['${workflow.input.items.first().id}', 'a'],
  ["${workflow.input.items[?(@.sizes all ['S','M'])].id}", ['a']],
  ['${workflow.input.items[?(@.o empty false)].id}', ['a', 'Cat']],
  ["${workflow.input.items[?(@.sizes[?(@ == 'L')])].id}", ['Cat']],
  ['${workflow.input.items[?(@.tag exists true)].id}', null],
  ['${ workflow.input.n }', 7],
  ['${ ${workflow.input.n}', '${ 7'],
]);

test.each(recorded.cases)('%s resolves as in Conductor, or as was meant', (template, inConductor) => {
  const expected = DIFFERENT_ON_PURPOSE.has(template) ? DIFFERENT_ON_PURPOSE.get(template) : inConductor;
  expect(resolveValue(template, contextOf(recorded.document))).toEqual(expected);
});

describe('parameters', () => {
  test('are resolved through objects and arrays, never in keys, and the template is left as it was', () => {
    const template = { '${a.n}': [1, { deep: '${a.n}' }], id: '${CPEWF_TASK_ID}', fixed: { k: 1 } };
    const before = structuredClone(template);
    for (const n of [1, 2]) {
      expect(resolveParameters(template, contextOf({ a: { n } }))).toEqual({
        '${a.n}': [1, { deep: n }],
        id: 't-1',
        fixed: { k: 1 },
      });
    }
    expect(template).toEqual(before);
  });

  test('look up only the names that they use', () => {
    const lookUp = vi.fn();
    resolveParameters({ plain: 'costs $5', escaped: '$${b}', used: '${a.output}' }, { lookUp });
    expect(lookUp.mock.calls).toEqual([['a']]);
  });

  test('never read the environment or a prototype', () => {
    vi.stubEnv('DOWNBEAT_TEST_SECRET', 'secret');
    const paths = ['DOWNBEAT_TEST_SECRET', 'workflow.constructor', 'workflow.__proto__', 'workflow.input.s.length'];
    expect(paths.map((path) => resolve(`\${${path}}`, { s: 'abc' }))).toEqual([null, null, null, null]);
    vi.unstubAllEnvs();
  });

  test('keep 64-bit integers exact, alone, in text and in filters', () => {
    const ids = [9007199254740993n, 9007199254740992n];
    expect(
      resolve(['${workflow.input.ids[0]}', '#${workflow.input.ids[0]}', '#${workflow.input.ids[*]}'], { ids }),
    ).toEqual([ids[0], '#9007199254740993', '#[9007199254740993,9007199254740992]']);
    expect(resolve('${workflow.input.ids[?(@ == 9007199254740993)]}', { ids })).toEqual([ids[0]]);
  });
});

describe('a resolution', () => {
  const nest = (depth) => Array.from({ length: depth }).reduce((inner) => [inner, 0], 0);

  test.each([
    ['too much output', Array(30).fill('${workflow.input.v}'), 'x'.repeat(1e6), /characters/],
    ['too much text', '${workflow.input.v}'.repeat(30), 'x'.repeat(1e6), /characters/],
    ['too deep a value', '${workflow.input.v}', nest(250), /levels deep/],
    ['scans that multiply', '${workflow.input.v..*..*..*..*..*..*}', nest(150), /steps/],
    ['a filter that squares', '${workflow.input.v[?($.workflow.input.v[*] size 0)]}', Array(5000).fill(1), /steps/],
    ['expressions nested too deeply', `${'${'.repeat(5000)}a${'}'.repeat(5000)}`, 0, /nested/],
    ['parentheses nested too deeply', `\${a[?${'('.repeat(5000)}]}`, 0, /nested/],
    ['too long a path', `\${${'a.'.repeat(60_000)}}`, 0, /longer/],
    ['a pattern that needs backtracking', '${workflow.input.v[?(@ =~ /(?=a)a/)]}', [], /pattern/],
  ])('is refused for %s', (_, template, v, reason) => {
    expect(() => resolve(template, { v })).toThrow(ExpressionError);
    expect(() => resolve(template, { v })).toThrow(reason);
  });

  test('ends on a pattern that would make a backtracking matcher hang, and on many unclosed expressions', () => {
    expect(resolve('${workflow.input.v[?(@ =~ /(a+)+b/)]}', { v: ['a'.repeat(5000)] })).toEqual([]);
    expect(resolve('${'.repeat(200_000))).toHaveLength(400_000);
  });
});

describe('at random', () => {
  const runs = { seed: 4, numRuns: 2000 };
  const fragments =
    '${ $${ } { workflow .input .items .m .xs . .. * [ ] [?( )] ( ) @ $ \' " \\ , : -1 0 007 1e999 == =~ /a/ /(/ in && ! .length() .sum( .concat( true'.split(
      ' ',
    );
  const soup = fc.array(fc.constantFrom(...fragments, ' '), { maxLength: 14 }).map((parts) => parts.join(''));

  test('any text resolves to JSON or is refused as an expression, and can be checked', () => {
    const outcome = (template) => {
      try {
        return resolveValue(template, contextOf(recorded.document));
      } catch (error) {
        if (error instanceof ExpressionError) return null;
        throw error;
      }
    };
    fc.assert(
      fc.property(soup, (text) => {
        for (const template of [
          text,
          `\${${text}}`,
          `\${workflow.input${text}}`,
          `x\${workflow.input.items[?(@${text})]}`,
        ]) {
          expect(JSON.parse(JSON.stringify(outcome(template)))).toEqual(outcome(template));
          expect(mistakesIn(template, 'p', () => undefined)).toBeInstanceOf(Array);
        }
      }),
      runs,
    );
  });

  test('a key of any spelling can be read in brackets, and its value is not expanded again', () => {
    const keys = fc.string({ unit: 'grapheme' }).filter((key) => !/[{}]/.test(key));
    fc.assert(
      fc.property(keys, fc.oneof(soup, fc.jsonValue()), (key, value) => {
        expect(resolve(`\${workflow.input['${key.replace(/['\\]/g, '\\$&')}']}`, { [key]: value })).toEqual(value);
      }),
      { ...runs, numRuns: 300 },
    );
  });
});
