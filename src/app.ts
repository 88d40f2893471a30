/** Chooses the implementations and wires them, with one file of wiring/ for each feature. */

import { setMaxListeners } from 'node:events';
import type { Clock } from './common/clock.js';
import { watchClock } from './common/clock-watch.js';
import type { Log } from './common/log.js';
import type { Settings } from './config/settings.js';
import { type OrgOfRequest, requestOrgs } from './http/request-org.js';
import { defaultOrgProvider, type OrgProvider } from './scheduler/org.js';
import { checkExposure } from './wiring/access.js';
import { wireAlerts, wireHeartbeat } from './wiring/alerts.js';
import { wireChanges } from './wiring/changes.js';
import { wireDatabase } from './wiring/database.js';
import { wireEngine } from './wiring/engine.js';
import { wireHttp } from './wiring/http.js';
import { createLog } from './wiring/log.js';
import type { Part, Platform } from './wiring/part.js';
import { platformOn } from './wiring/platform.js';
import { wireRestore } from './wiring/restore.js';
import { wireRetention } from './wiring/retention.js';
import { wireScheduler } from './wiring/scheduler.js';
import { Teardown } from './wiring/teardown.js';
import { wireZoneData } from './wiring/zone-data.js';

export interface AppOptions {
  log?: Log;
  /** Stands in for the system's clock and the database's. */
  clock?: Clock;
  orgOf?: OrgOfRequest;
}

export interface App {
  /** Where it listens, without `/api`. */
  url: string;
  platform: Platform;
  /** Long polls end, requests drain, loops finish their work in hand, and the database closes. */
  stop(): Promise<void>;
}

/** Services start in this order. Alerts stop last, so that they can deliver what the other parts raise while stopping. */
async function wireParts(platform: Platform, org: OrgProvider, listeningUrl: () => string): Promise<Part[]> {
  const zoneData = wireZoneData(platform);
  const { url } = platform.settings.conductor;
  const engine = url ? (await import('./wiring/attached.js')).wireAttached(platform, url) : wireEngine(platform);
  const alerts = wireAlerts(platform, { org, listeningUrl, starter: engine.starter });
  const scheduling = await wireScheduler(platform, engine, org, alerts.channels);
  return [
    alerts,
    zoneData,
    engine,
    await wireRetention(platform, engine, alerts.onPassEnded),
    scheduling,
    alerts.deadlines,
    wireHeartbeat(platform, scheduling.scheduler, engine),
    wireChanges(platform, org, scheduling.scheduler),
    wireRestore(platform),
  ];
}

/** Nothing fires before the port is bound, and a start that fails leaves nothing open. */
export async function startApp(settings: Settings, options: AppOptions = {}): Promise<App> {
  checkExposure(settings);
  const log = options.log ?? (await createLog(settings.log));
  const teardown = new Teardown(log);
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const stop = (): Promise<void> => {
    stopping.abort();
    return teardown.run();
  };

  try {
    const database = await wireDatabase(settings, log, teardown, options.clock);
    const platform: Platform = { ...platformOn(database, settings, log), stopping: stopping.signal };

    const tenants = options.orgOf && requestOrgs(options.orgOf);
    const parts = await wireParts(platform, tenants?.provider ?? defaultOrgProvider, () => url);
    const services = [...parts.flatMap((part) => part.services), watchClock(platform), platform.clockGuard.loop];
    for (const service of services) teardown.add(() => service.stop());
    const http = await wireHttp(platform, parts, tenants?.hook);
    teardown.add(() => http.drain());

    const url: string = await http.listen();
    for (const service of services) await service.start();
    http.admit();
    return { url, platform, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
