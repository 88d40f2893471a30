/** The options of the commands that read the server's settings. */

import type { Command } from 'commander';
import { StartupError } from '../../common/errors.js';
import type { GivenSetting } from '../../config/entry.js';
import { loadSettings } from '../../config/load.js';
import type { Settings } from '../../config/settings.js';
import { EXIT, Failure } from '../failure.js';

export interface SettingsOptions {
  config?: string[];
  set?: string[];
  host?: string;
  port?: string;
  database?: string;
  conductor?: string;
  allowUnauthenticated?: boolean;
}

const FLAGS = [
  ['host', '--host', 'downbeat.host'],
  ['port', '--port', 'downbeat.port'],
  ['database', '--database', 'downbeat.database.url'],
  ['conductor', '--conductor', 'downbeat.conductor.url'],
  ['allowUnauthenticated', '--allow-unauthenticated', 'downbeat.auth.allow-unauthenticated'],
] as const;

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function withSettingsOptions(command: Command): Command {
  return command
    .option('--config <file>', 'read settings from a .properties or YAML file (repeatable)', collect)
    .option('--set <key=value>', 'give one setting (repeatable)', collect);
}

function entryOf(assignment: string): GivenSetting {
  const equals = assignment.indexOf('=');
  if (equals < 1) throw new StartupError('--set takes KEY=VALUE, such as --set conductor.scheduler.enabled=false');
  return { key: assignment.slice(0, equals).trim(), text: assignment.slice(equals + 1), origin: '--set' };
}

export function flagsOf(options: SettingsOptions): GivenSetting[] {
  // Usually a shell variable that is not set. Taken as no URL, it would bind the database to the built-in engine.
  if (options.conductor?.trim() === '') throw new StartupError('--conductor is empty. Give a URL, or leave it out.');
  const named = FLAGS.flatMap(([option, origin, key]) =>
    options[option] === undefined ? [] : [{ key, text: String(options[option]), origin }],
  );
  return [...(options.set ?? []).map(entryOf), ...named];
}

/** Prints the warnings. A wrong setting is wrong input, whether a flag, a variable or a file gave it. */
export function settingsOf(options: SettingsOptions): Settings {
  try {
    const { settings, warnings } = loadSettings({
      files: options.config,
      environment: process.env,
      flags: flagsOf(options),
    });
    for (const warning of warnings) process.stderr.write(`downbeat: warning: ${warning}\n`);
    return settings;
  } catch (error) {
    throw error instanceof StartupError ? new Failure(EXIT.invalid, error.message) : error;
  }
}
