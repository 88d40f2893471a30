/** The server inside another program. It reads no environment unless given one, and leaves signals to its host. */

import { startApp } from '../app.js';
import type { Clock } from '../clock.js';
import { loadSettings } from '../config/load.js';
import type { Log } from '../log.js';
import { createLog } from './log.js';

export interface DownbeatOptions {
  /** By their keys, such as `{ 'downbeat.port': 0 }`. These beat the environment, which beats the files. */
  settings?: Record<string, string | number | boolean | undefined>;
  /** Pass `process.env` to read settings from it. */
  environment?: Record<string, string | undefined>;
  /** `.properties` or YAML files. */
  configFiles?: readonly string[];
  /** A pino logger fits. By default the log goes to standard output. */
  log?: Log;
  /** Stands in for the system's clock and the database's, for tests. */
  clock?: Clock;
}

export interface Downbeat {
  /** Where it listens, without `/api`. */
  url: string;
  /** Resolves when requests have drained, work in hand has finished and the database is closed. */
  stop(): Promise<void>;
}

/** Resolves once the server answers. Rejects with a `StartupError` for a fault in the settings or surroundings. */
export async function startDownbeat(options: DownbeatOptions = {}): Promise<Downbeat> {
  const { settings: given = {}, environment, configFiles, ...appOptions } = options;
  const flags = Object.entries(given).flatMap(([key, value]) =>
    value === undefined ? [] : [{ key, text: String(value), origin: 'the settings option' }],
  );
  const { settings, warnings } = loadSettings({ files: configFiles, environment, flags });
  const log = options.log ?? (await createLog(settings.log));
  for (const warning of warnings) log.warn({ warning }, 'Check the settings');
  const { url, stop } = await startApp(settings, { ...appOptions, log });
  return { url, stop };
}
