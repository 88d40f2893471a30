/** What every client command shares: `--json`, examples in its help, and failures that become exit codes. */

import type { Command } from 'commander';
import { InvalidInput } from '../common/errors.js';
import { EXIT, EXIT_CODE_HELP, Failure } from './failure.js';
import type { Host } from './terminal/host.js';
import { Terminal } from './terminal/terminal.js';

/** Call it before adding subcommands, which inherit from it. */
export function prepare(command: Command, json = "print the API's reply as JSON"): Command {
  return command
    .option('--json', json)
    .configureHelp({ showGlobalOptions: command.parent !== null && command.registeredArguments.length === 0 });
}

export function withExamples(command: Command, ...examples: string[]): Command {
  const lines = examples.map((example) => `  downbeat ${example}`).join('\n');
  return command.addHelpText('after', `\nExamples:\n${lines}\n\n${EXIT_CODE_HELP}`);
}

/** Makes `work` the command's action. */
export function act(command: Command, host: Host, work: (terminal: Terminal) => Promise<void> | void): void {
  command.action(async () => {
    const terminal = new Terminal(host, command.optsWithGlobals().json === true);
    try {
      await work(terminal);
    } catch (error) {
      const failure = error instanceof InvalidInput ? new Failure(EXIT.invalid, error.message) : error;
      if (!(failure instanceof Failure)) throw error;
      for (const detail of failure.details) terminal.note(detail);
      terminal.note(`downbeat: ${failure.message}`);
      host.setExitCode(failure.exitCode);
    }
  });
}

/** For an option that may be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
