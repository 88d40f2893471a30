/** `downbeat schedule`: gathers its subcommands. */

import type { Command } from 'commander';
import { prepare, withExamples } from '../action.js';
import { withUrlOption } from '../client/connect.js';
import type { Host } from '../terminal/host.js';
import { defineBackfill } from './schedule/backfill.js';
import { defineLog, defineRollback } from './schedule/changes.js';
import { defineCreate } from './schedule/create.js';
import { defineHistory } from './schedule/history.js';
import { defineRerun, defineRun } from './schedule/run.js';
import { defineGet, defineList } from './schedule/show.js';
import { defineDelete, definePause, defineResume } from './schedule/switch.js';

const SUBCOMMANDS = {
  list: defineList,
  get: defineGet,
  create: defineCreate,
  delete: defineDelete,
  pause: definePause,
  resume: defineResume,
  run: defineRun,
  rerun: defineRerun,
  backfill: defineBackfill,
  history: defineHistory,
  log: defineLog,
  rollback: defineRollback,
};

export function define(command: Command, host: Host): void {
  withExamples(
    withUrlOption(prepare(command)),
    'schedule create nightly --cron "0 0 2 * * *" --workflow billing',
    'schedule list --url https://downbeat.example.com',
    'schedule history nightly',
  );
  for (const [name, defineSubcommand] of Object.entries(SUBCOMMANDS)) defineSubcommand(command.command(name), host);
}
