#!/usr/bin/env node
/** The `downbeat` command. Only the command that is named gets loaded. */

import { Command } from 'commander';
import { StartupError } from '../errors.js';
import { VERSION } from '../version.js';
import { commands } from './commands/index.js';

const words = process.argv.slice(2);
const named = words.find((word) => commands.some(({ name }) => name === word));

const program = new Command('downbeat')
  .description('A cron scheduler and history cleaner for Conductor workflows')
  .version(VERSION)
  .showHelpAfterError('(add --help for usage)');

for (const { name, summary, load } of commands) {
  const command = program.command(name).summary(summary).description(summary);
  if (name === named) (await load()).define(command);
}

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof StartupError)) throw error;
  process.stderr.write(`downbeat: ${error.message}\n`, () => process.exit(1));
}
