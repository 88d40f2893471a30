/** Every command, in the order of the help. */

import type { Command } from 'commander';
import type { Host } from '../terminal/host.js';

interface CommandEntry {
  name: string;
  summary: string;
  /** `define` adds the command's arguments, options, subcommands and action. */
  load(): Promise<{ define(command: Command, host: Host): void }>;
}

export const commands: CommandEntry[] = [
  { name: 'serve', summary: 'Run the server', load: () => import('./serve.js') },
  { name: 'schedule', summary: 'List, create, pause and run schedules', load: () => import('./schedule.js') },
  { name: 'runs', summary: 'List runs and their outcomes, across schedules', load: () => import('./runs.js') },
  { name: 'cron', summary: 'Explain a cron expression and show its next times', load: () => import('./cron.js') },
  {
    name: 'calendar',
    summary: 'List calendars, and import holidays from an .ics file',
    load: () => import('./calendar.js'),
  },
  { name: 'apply', summary: 'Save schedules, calendars and definitions from files', load: () => import('./apply.js') },
  {
    name: 'diff',
    summary: 'Show what apply would change; exits with 7 if anything',
    load: async () => ({ define: (await import('./apply.js')).defineDiff }),
  },
  { name: 'disown', summary: 'Remove the owner that apply --owner set', load: () => import('./disown.js') },
  { name: 'export', summary: 'Write out what apply reads', load: () => import('./export.js') },
  { name: 'alerts', summary: 'List alerts and test their channels', load: () => import('./alerts.js') },
  { name: 'schema', summary: 'Print the JSON Schema of the files that apply reads', load: () => import('./schema.js') },
  { name: 'cleanup', summary: 'Run and inspect the history cleaner', load: () => import('./cleanup.js') },
  { name: 'doctor', summary: 'Check what a running server can do', load: () => import('./doctor.js') },
  { name: 'db', summary: 'Back up or restore the database, or move it to PostgreSQL', load: () => import('./db.js') },
];
