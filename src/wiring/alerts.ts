/** Alerts, their channels and the heartbeat. They have no health check: a receiver that is down must not take a node out. */

import { hostname } from 'node:os';
import { AlertService } from '../alerts/alert-service.js';
import type { LinkTo } from '../alerts/channels/channel.js';
import { configuredChannels } from '../alerts/channels/configured.js';
import { ChannelDelivery } from '../alerts/delivery.js';
import { heartbeat } from '../alerts/heartbeat.js';
import { AlertRecorder } from '../alerts/recorder.js';
import { Upkeep } from '../alerts/upkeep.js';
import { MINUTE } from '../common/clock.js';
import type { HealthCheck } from '../common/health.js';
import { Loop, type Service } from '../common/lifecycle.js';
import { alertRoutes } from '../http/routes/alerts.js';
import type { OrgProvider } from '../scheduler/org.js';
import type { Scheduler } from '../scheduler/scheduler.js';
import type { WorkflowStarter } from '../scheduler/workflow-starter.js';
import { SqlAlertStore } from '../storage/alerts/alert-store.js';
import { SqlAlertTransaction } from '../storage/alerts/alert-transaction.js';
import { SqlOutbox } from '../storage/alerts/outbox.js';
import type { PassListener } from '../storage/retention/pass-store.js';
import { listenToScheduler, watchDeadlines } from './alert-causes.js';
import { alertGauges, scheduleGauges } from './alert-gauges.js';
import type { Part, Platform } from './part.js';

export interface AlertsPart extends Part {
  /** It asks the engine about runs, so it starts after the engine and stops before it. */
  deadlines: Part;
  onPassEnded: PassListener;
  channels: readonly { name: string }[];
}

interface AlertsOptions {
  starter: WorkflowStarter;
  org: OrgProvider;
  /** Where this node listens. It is asked only once the port is bound. */
  listeningUrl(): string;
}

function linksOf({ settings }: Platform, { listeningUrl }: AlertsOptions): LinkTo {
  const own = (): string => listeningUrl().replace(/\/\/(0\.0\.0\.0|\[::\]):/, `//${hostname()}:`);
  return (path) => new URL(settings.alerts.publicUrl ?? own()).href.replace(/\/+$/, '') + path;
}

export function wireAlerts(platform: Platform, options: AlertsOptions): AlertsPart {
  const { settings, database, events, clock, clockGuard, log } = platform;
  const linkTo = linksOf(platform, options);
  const channels = configuredChannels(settings.alertChannels, settings.alerts, linkTo, clock);
  const recorder = new AlertRecorder({ ...settings.alerts, channels }, clock);
  const [store, outbox] = [new SqlAlertStore(database), new SqlOutbox(database)];
  const parts = { store, outbox, recorder, clock, clockGuard, log };

  const upkeep = new Upkeep({ ...parts, keep: settings.alerts.keep });
  const upkeepLoop = new Loop({ name: 'alerts', clock, log, tick: () => upkeep.tick() });
  const deliveries = channels.map((channel) => new ChannelDelivery(channel, parts));
  store.onChange(() => {
    for (const loop of [upkeepLoop, ...deliveries.map(({ loop }) => loop)]) loop.wake();
  });
  events.on('clockStepped', ({ step, acrossRestart }) => {
    // Forward across a restart is usually an outage, which `slots-missed` reports.
    if (acrossRestart && step > 0) return;
    upkeep.noteClockStep(step);
    upkeepLoop.wake();
  });
  listenToScheduler(platform, recorder);

  const service = new AlertService({ ...parts, channels, linkTo, org: options.org });
  const sending: Service = {
    async start() {
      // A SQLite file has one process, so a lease in it was left by one that died.
      if (database.dialect === 'sqlite' && channels.length > 0) await outbox.retryNow();
      for (const delivery of deliveries) await delivery.start();
    },
    stop: async () => void (await Promise.all(deliveries.map((delivery) => delivery.stop()))),
  };
  return {
    services: [sending, upkeepLoop],
    checks: [],
    routes: [alertRoutes(service)],
    gauges: [...alertGauges(store, outbox, channels), ...scheduleGauges(platform)],
    deadlines: { services: [watchDeadlines(platform, recorder, options.starter)], checks: [], routes: [] },
    onPassEnded: (tx, report) => recorder.recordPass(new SqlAlertTransaction(tx), report),
    channels,
  };
}

async function troubleWithFiring({ admin }: Scheduler, checks: readonly HealthCheck[]): Promise<string | undefined> {
  for (const check of checks) {
    const { healthy, message } = await check.health();
    if (!healthy) return `${check.name}: ${message}`;
  }
  const { paused, overdueMs } = await admin.state();
  if (paused) return 'all firing is paused';
  return overdueMs > MINUTE ? 'a slot is more than a minute overdue' : undefined;
}

/** A node that does not fire sends none. */
export function wireHeartbeat({ settings, database, clock, log }: Platform, scheduler: Scheduler, engine: Part): Part {
  const url = settings.scheduler.enabled ? settings.alerts.heartbeatUrl : undefined;
  const findTrouble = () => troubleWithFiring(scheduler, [database, ...scheduler.checks, ...engine.checks]);
  return { services: url === undefined ? [] : [heartbeat(url, findTrouble, clock, log)], checks: [], routes: [] };
}
