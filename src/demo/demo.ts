/** `serve --demo`: example schedules and months of history, in a database of their own. */

import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import { startApp } from '../app.js';
import { DAY, systemClock } from '../common/clock.js';
import type { Log } from '../common/log.js';
import { URL_CALL_DEFAULTS, URL_CALL_WORKFLOW, urlCallWorkflow } from '../common/url-call.js';
import type { GivenSetting } from '../config/entry.js';
import { retentionKeys } from '../config/keys/retention.js';
import { loadSettings } from '../config/load.js';
import { type Settings, settingsFrom } from '../config/settings.js';
import { DemoApi } from './api.js';
import { HISTORY_DAYS, History } from './history.js';
import { PastClock } from './past-clock.js';
import { type DemoSchedule, PRESENT_SCHEDULES, saveHolidays, saveSchedule } from './schedules.js';
import { DEMO_WORKFLOWS } from './workflows.js';

/** The cleaner is on, but its cron is a Monday the 29th of February, so the first pass is left to the visitor. */
const CLEANER: GivenSetting[] = [
  { key: retentionKeys.enabled.key, text: 'true', origin: 'the demo' },
  { key: retentionKeys.cron.key, text: '0 0 0 29 2 MON', origin: 'the demo' },
];

/**
 * Whatever the environment or a file says, the demo reaches no real database, cache, Conductor, lock, archive or
 * webhook. The cleaner and the alerts can still be set up on the command line.
 */
function isolated(given: Settings, flags: readonly GivenSetting[], folder: string): Settings {
  const { retention, alerts } = loadSettings({ flags: [...CLEANER, ...flags] }).settings;
  return {
    ...given,
    retention,
    alerts,
    database: { ...given.database, url: join(folder, 'demo.db') },
    conductor: { ...given.conductor, url: undefined },
    redis: { ...given.redis, url: undefined },
  };
}

/** It calls the demo itself, so the port has to be known in advance. */
function selfCheck({ host, port, basePath }: Settings['server']): DemoSchedule {
  const address = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : isIPv6(host) ? `[${host}]` : host;
  const call = { url: `http://${address}:${port}${basePath}/health`, method: 'GET', headers: {}, body: '' };
  return {
    name: 'self-check',
    description: "Calls a URL, this server's own /health, with no registered workflow.",
    cronExpression: '@every 45s',
    startWorkflowRequest: { name: URL_CALL_WORKFLOW, workflowDef: urlCallWorkflow({ ...call, ...URL_CALL_DEFAULTS }) },
    labels: { team: 'platform' },
  };
}

/** A short-lived server of its own does the work, so the one that is shown starts with a true clock and clean metrics. */
async function fill({ database, server }: Settings, log: Log): Promise<void> {
  const now = systemClock.now();
  const clock = new PastClock(now - (HISTORY_DAYS + 1) * DAY);
  const settings = settingsFrom({
    'downbeat.port': 0,
    'downbeat.clock-jump-delay': 0,
    'downbeat.database.url': database.url,
  });
  const silent = (): void => {};
  const errorsOnly: Log = { debug: silent, info: silent, warn: silent, error: (...entry) => log.error(...entry) };
  const app = await startApp(settings, { clock, log: errorsOnly });
  try {
    const api = new DemoApi(app.url);
    await api.send('PUT', '/metadata/workflow', DEMO_WORKFLOWS);
    await new History(api, clock, now).liveThrough();
    clock.jumpTo(systemClock.now());
    // Records the present, so that the server that follows sees no jump.
    await app.platform.clockGuard.read();
    await saveHolidays(api, now);
    for (const schedule of PRESENT_SCHEDULES) await saveSchedule(api, schedule);
    if (server.port !== 0) await saveSchedule(api, selfCheck(server));
  } finally {
    await app.stop();
  }
}

/** Makes the demo's database in `folder`, and answers with the settings that serve it. */
export async function prepareDemo(
  given: Settings,
  flags: readonly GivenSetting[],
  folder: string,
  log: Log,
): Promise<Settings> {
  const settings = isolated(given, flags, folder);
  log.info({}, "Making the demo's history");
  await fill(settings, log);
  return settings;
}
