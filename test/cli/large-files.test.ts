import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { entriesIn } from '../../src/cli/resources/documents.js';
import { testApp } from '../support/app.js';
import { commandLineOf, folderOf } from '../support/command-line.js';
import { scratchFolder } from '../support/stores.js';

const valuesIn = (text: string) => Array.from(entriesIn('a.yaml', text), ({ value }) => value);
/** Four lines each. */
const documents = (count: number, more = (_index: number) => '') =>
  Array.from(
    { length: count },
    (_, index) =>
      `---\nname: s${10_000 + index}\ncronExpression: 0 0 ${index % 7} 1 1 *\nstartWorkflowRequest: {name: w${more(index)}}\n`,
  ).join('');

it.each([
  ['a: {\n  b: 1\n}\n', { b: 1 }],
  ['a: [\n  1\n]\n', [1]],
  ['a: b\x1bc\n', 'b\x1bc'],
  ['a: >2\n   \n', ''],
])('reads %j as version 0.1 did', (text, a) => {
  expect(valuesIn(text)).toEqual([{ a }]);
});

it('refuses aliases that multiply a file', () => {
  const levels = Array.from({ length: 9 }, (_, at) => `a${at + 1}: &a${at + 1} [${`*a${at}, `.repeat(9)}]`);
  expect(() => valuesIn(['a0: &a0 x', ...levels].join('\n'))).toThrow(/Excessive alias count/);
});

it.each([
  [', inptu: 1', /a.yaml:6004: startWorkflowRequest.inptu: unknown key/],
  [', version: 01', /a.yaml:6004: 01 would lose its leading zero/],
  [', input: @x', /a.yaml:6004: .*must be in quotes/],
])('names the line of %j far into a file', async (mistake, message) => {
  const folder = folderOf({ 'a.yaml': documents(2000, (index) => (index === 1500 ? mistake : '')) });
  const { code, stderr } = await commandLineOf((await testApp()).url)('apply', folder);
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
});

it('applies and exports several large pages, and gives warnings in the order of the file', async () => {
  const app = await testApp();
  await app.put('/api/metadata/workflow', [
    { name: 'w', tasks: [{ name: 'n', taskReferenceName: 'n', type: 'NOOP' }] },
  ]);
  const text = documents(11_000, (index) => ([6, 7000].includes(index) ? '-missing' : ''));
  const schedules = valuesIn(text);
  for (let from = 0; from < schedules.length; from += 1000)
    await app.post('/api/scheduler/bulk/save', schedules.slice(from, from + 1000));
  const run = commandLineOf(app.url);
  const { stdout, stderr } = await run.ok('apply', folderOf({ 'a.yaml': text }));
  expect([stdout, stderr.match(/a.yaml:\d+/g)]).toEqual([
    '0 created, 0 updated, 11000 unchanged.\n',
    ['a.yaml:28', 'a.yaml:28004'],
  ]);

  const file = join(scratchFolder(), 'all.yaml');
  await run.ok('export', '--only', 'schedules', '-o', file);
  expect(readFileSync(file, 'utf8').match(/^name: .*/gm)).toEqual(text.match(/^name: .*/gm));
});
