/** Reads the words of a command line and runs the command that they name. Only that command gets loaded. */

import { Command } from 'commander';
import { StartupError } from '../common/errors.js';
import { VERSION } from '../common/version.js';
import { commands } from './commands/index.js';
import { EXIT, EXIT_CODE_HELP, Failure } from './failure.js';
import type { Host } from './terminal/host.js';
import { printable } from './terminal/printable.js';

const CLIENT_OPTIONS_HELP = '--url <url> and --json may stand before or after a command that takes them.';

/** Moves the shared options that precede the command behind its name, so that the command itself judges them. */
function commandFirst(words: readonly string[]): string[] {
  let at = 0;
  while (/^--(json$|url(=|$))/.test(words[at] ?? '')) at += words[at] === '--url' ? 2 : 1;
  const [leading, [first, ...rest]] = [words.slice(0, at), words.slice(at)];
  if (first === undefined) return [];
  return commands.some(({ name }) => name === first) ? [first, ...leading, ...rest] : [first, ...rest];
}

/** Every command inherits its output and exit codes from this. */
async function programFor([first, second]: readonly string[], host: Host): Promise<Command> {
  const named = commands.find(({ name }) => name === (first === 'help' ? second : first));
  const program = new Command('downbeat')
    .description('A cron scheduler and history cleaner for Conductor workflows')
    .showHelpAfterError('(add --help for usage)')
    .addHelpText('after', `\n${CLIENT_OPTIONS_HELP}\n\n${EXIT_CODE_HELP}`)
    .configureOutput({
      writeOut: (text) => host.stdout.write(text),
      writeErr: (text) => host.stderr.write(text),
      outputError: (text, write) => write(text.split('\n').map(printable).join('\n')),
    })
    .exitOverride((error) => host.exitNow(error.exitCode === 0 ? 0 : EXIT.invalid));
  // After a command it would print our version and report success, to someone who meant a workflow's.
  if (!named) program.version(VERSION);
  for (const entry of commands) {
    const command = program.command(entry.name).summary(entry.summary).description(entry.summary);
    if (entry === named) (await entry.load()).define(command, host);
  }
  return program;
}

export async function runCommandLine(given: readonly string[], host: Host): Promise<void> {
  const words = commandFirst(given);
  try {
    await (await programFor(words, host)).parseAsync(words, { from: 'user' });
  } catch (error) {
    if (!(error instanceof Failure || error instanceof StartupError)) throw error;
    // A start that failed may have left something open, which would keep the process alive.
    await new Promise((flushed) => host.stderr.write(`downbeat: ${error.message}\n`, flushed));
    host.exitNow(error instanceof Failure ? error.exitCode : EXIT.failed);
  }
}
