import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { Program } from '../support/servers/program.mjs';
import { scratchFolder } from '../support/stores.js';

test('each example in docs/library.md prints what its comments say, and ends by itself', async () => {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(resolve('.'), join(cwd, 'node_modules/downbeat-scheduler'));
  const examples = readFileSync('docs/library.md', 'utf8').match(/(?<=```js\n).*?(?=```)/gs);
  for (const example of examples) {
    const printed = await new Program(process.execPath, ['--input-type=module', '-e', example], { cwd }).succeeded();
    expect(printed.trim().split('\n')).toEqual(example.match(/(?<=; \/\/ ).*/g));
  }
});
