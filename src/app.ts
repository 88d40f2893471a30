/** Chooses the implementations and wires them, with one file of wiring/ for each feature. */

import { pino } from 'pino';
import type { Clock } from './clock.js';
import type { Settings } from './config/settings.js';
import { Events } from './events.js';
import { createHttpServer } from './http/server.js';
import type { Log } from './log.js';
import { openDatabase } from './storage/open.js';
import type { Part, Platform } from './wiring/part.js';

export interface AppOptions {
  log?: Log;
  /** Stands in for the system's clock and the database's. */
  clock?: Clock;
}

export interface App {
  /** Where it listens, without `/api`. */
  url: string;
  platform: Platform;
  stop(): Promise<void>;
}

export async function startApp(settings: Settings, options: AppOptions = {}): Promise<App> {
  const log = options.log ?? pino();
  const database = await openDatabase(settings.database, log, options.clock);
  const platform: Platform = { settings, database, clock: database.clock, log, events: new Events() };

  const parts: Part[] = [];

  const api = createHttpServer(log);
  for (const routes of parts.flatMap((part) => part.routes)) routes(api);
  const services = parts.flatMap((part) => part.services);
  for (const service of services) await service.start();
  const url = await api.listen({ host: settings.server.host, port: settings.server.port });
  return {
    url,
    platform,
    async stop() {
      await api.close();
      for (const service of services.toReversed()) await service.stop();
      await database.close();
    },
  };
}
