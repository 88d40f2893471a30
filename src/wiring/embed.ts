/** The server inside another program. It reads no environment unless given one, and leaves signals to its host. */

import { startApp } from '../app.js';
import { DownbeatClient } from '../client/client.js';
import type { Clock } from '../common/clock.js';
import type { Log } from '../common/log.js';
import { loadSettings } from '../config/load.js';
import type { SettingKey, Settings } from '../config/settings.js';
import type { OrgOfRequest } from '../http/request-org.js';
import { adminCredentials } from './access.js';
import { createLog } from './log.js';

type SettingValue = string | number | boolean | undefined;

export interface HostOptions {
  /** By their keys, such as `{ 'downbeat.port': 0 }`. These override the environment, which overrides the files. */
  settings?: Partial<Record<SettingKey, SettingValue>> & Record<string, SettingValue>;
  /** Pass `process.env` to read settings from it. */
  environment?: Record<string, string | undefined>;
  /** `.properties` or YAML files. */
  configFiles?: readonly string[];
  /** A pino logger fits. By default the log goes to standard output. */
  log?: Log;
  /** Replaces the system's clock and the database's, for tests. */
  clock?: Clock;
}

export interface DownbeatOptions extends HostOptions {
  /** For a multi-tenant host: whose schedules a request is about. */
  orgOf?: OrgOfRequest;
}

export interface Downbeat {
  /** Where it listens, without `/api`. */
  url: string;
  /** Calls this server. With credentials on, it logs in with the first key that has the `admin` role. */
  client: DownbeatClient;
  /** Resolves when requests have drained, running work has finished and the database is closed. */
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

/** Resolves once the server answers. Rejects with a `StartupError` for a wrong setting, a port in use or an unusable database. */
export async function startDownbeat(options: DownbeatOptions = {}): Promise<Downbeat> {
  const { settings, log } = await prepareHosting(options);
  const { url, stop } = await startApp(settings, { log, clock: options.clock, orgOf: options.orgOf });
  return { url, client: new DownbeatClient({ url, credentials: await adminCredentials(settings) }), stop };
}
