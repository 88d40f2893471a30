/** The server inside another program. It reads no environment unless given one, and leaves signals to its host. */

import { startApp } from '../app.js';
import type { Clock } from '../common/clock.js';
import type { Log } from '../common/log.js';
import { loadSettings } from '../config/load.js';
import type { Settings } from '../config/settings.js';
import type { OrgOfRequest } from '../http/request-org.js';
import { createLog } from './log.js';

export interface HostOptions {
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

export interface DownbeatOptions extends HostOptions {
  /** For a multi-tenant host: whose schedules a request is about. */
  orgOf?: OrgOfRequest;
}

export interface Downbeat {
  /** Where it listens, without `/api`. */
  url: string;
  /** Resolves when requests have drained, work in hand has finished and the database is closed. */
  stop(): Promise<void>;
}

export async function prepareHosting(options: HostOptions): Promise<{ settings: Settings; log: Log }> {
  const { settings: given = {}, environment, configFiles } = options;
  const flags = Object.entries(given).flatMap(([key, value]) =>
    value === undefined ? [] : [{ key, text: String(value), origin: 'the settings option' }],
  );
  const { settings, warnings } = loadSettings({ files: configFiles, environment, flags });
  const log = options.log ?? (await createLog(settings.log));
  for (const warning of warnings) log.warn({ warning }, 'Check the settings');
  return { settings, log };
}

/** Resolves once the server answers. Rejects with a `StartupError` for a fault in the settings or surroundings. */
export async function startDownbeat(options: DownbeatOptions = {}): Promise<Downbeat> {
  const { settings, log } = await prepareHosting(options);
  const { url, stop } = await startApp(settings, { log, clock: options.clock, orgOf: options.orgOf });
  return { url, stop };
}
