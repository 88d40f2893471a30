/** Every command, in the order of the help. */

import type { Command } from 'commander';

interface CommandEntry {
  name: string;
  summary: string;
  /** `define` adds the command's arguments, options, subcommands and action. */
  load(): Promise<{ define(command: Command): void }>;
}

export const commands: CommandEntry[] = [
  { name: 'serve', summary: 'Run the server', load: () => import('./serve.js') },
  { name: 'db', summary: 'Back up a SQLite database', load: () => import('./db.js') },
];
