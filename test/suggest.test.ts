import { expect, test } from 'vitest';
import { suggestion } from '../src/common/suggest.js';
import { parseInput } from '../src/wire/fields.js';
import { rulesRequest } from '../src/wire/retention.js';

const KEYS = ['name', 'overlap', 'input', 'restartable'];

test.each([
  ['nmae', 'name'],
  ['OVERLAP', 'overlap'],
  ['inputs', 'input'],
  ['restartible', 'restartable'],
])('%s is taken for %s', (wrong, right) => {
  expect(suggestion(wrong, KEYS)).toBe(`did you mean ${right}?`);
});

test.each(['timeout', 'runAt', 'hasSchedule', 'tag', ''])(
  '"%s" is close to nothing, and gets the valid names',
  (wrong) => {
    expect(suggestion(wrong, KEYS)).toBe('use one of name, overlap, input, restartable');
  },
);

test('an unknown key in a list names its item and the valid keys', () => {
  expect(() => parseInput(rulesRequest, [{ workflow: '*', colour: 1 }])).toThrow(
    /^item 0: unknown key "colour"; use one of workflow, statuses/,
  );
});
