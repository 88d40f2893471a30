import { mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { Program } from '../support/servers/program.mjs';
import { scratchFolder } from '../support/stores.js';
import { blocksOf } from './pages.js';

/** Runs it in a project that has the package installed, and answers the lines that it prints. */
async function run(program) {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(resolve('.'), join(cwd, 'node_modules/downbeat-scheduler'));
  const printed = await new Program(process.execPath, ['--input-type=module', '-e', program], { cwd }).succeeded();
  return printed.split('\n').filter((line) => line !== '');
}

test.each(['docs/reference/library.md', 'docs/explanation/convergence.md'])(
  'each program in %s prints what its comments say, and ends by itself',
  async (page) => {
    for (const program of blocksOf(page, 'js')) expect(await run(program)).toEqual(program.match(/(?<=; \/\/ ).*/g));
  },
  120_000,
);
