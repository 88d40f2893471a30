/** Alerts, their channels and the heartbeat. They have no health check: a receiver that is down must not take a node out. */

import { hostname } from 'node:os';
import { AlertService } from '../alerts/alert-service.js';
import type { LinkTo } from '../alerts/channels/channel.js';
import { configuredChannels } from '../alerts/channels/configured.js';
import { ChannelDelivery } from '../alerts/delivery.js';
import { heartbeat } from '../alerts/heartbeat.js';
import type { Problem } from '../alerts/model.js';
import { problemOfPause, problemOfRun, problemOfSkip } from '../alerts/problems.js';
import { AlertRecorder } from '../alerts/recorder.js';
import { channelNamed, unknownChannel } from '../alerts/routing.js';
import type { AlertStore, Outbox } from '../alerts/stores.js';
import { Upkeep } from '../alerts/upkeep.js';
import { MINUTE } from '../common/clock.js';
import type { HealthCheck } from '../common/health.js';
import { Loop, type Service } from '../common/lifecycle.js';
import type { Gauge } from '../http/gauge.js';
import { alertRoutes } from '../http/routes/alerts.js';
import type { OrgProvider } from '../scheduler/org.js';
import type { Scheduler } from '../scheduler/scheduler.js';
import { SqlAlertStore } from '../storage/alerts/alert-store.js';
import { SqlAlertTransaction } from '../storage/alerts/alert-transaction.js';
import { SqlOutbox } from '../storage/alerts/outbox.js';
import type { PassListener } from '../storage/retention/pass-store.js';
import { ALERT_TYPES } from '../wire/alerts.js';
import type { Part, Platform } from './part.js';

export interface AlertsPart extends Part {
  onPassEnded: PassListener;
  /** Why a policy cannot name this channel, or undefined when it can. */
  checkChannel(name: string): string | undefined;
}

interface AlertsOptions {
  org: OrgProvider;
  /** Where this node listens. It is asked only once the port is bound. */
  listeningUrl(): string;
}

function linksOf({ settings }: Platform, { listeningUrl }: AlertsOptions): LinkTo {
  const own = (): string => listeningUrl().replace(/\/\/(0\.0\.0\.0|\[::\]):/, `//${hostname()}:`);
  return (path) => new URL(settings.alerts.publicUrl ?? own()).href.replace(/\/+$/, '') + path;
}

function gaugesOf(store: AlertStore, outbox: Outbox, channels: readonly { name: string }[]): Gauge[] {
  const types = ALERT_TYPES.filter((type) => type !== 'recovered');
  return [
    {
      name: 'downbeat_alerts_open',
      help: 'Open alerts, by type.',
      label: 'type',
      read: async () => ({ ...Object.fromEntries(types.map((type) => [type, 0])), ...(await store.countOpen()) }),
    },
    {
      name: 'downbeat_alerts_waiting',
      help: 'Messages that have not been delivered yet.',
      read: async () => [...(await outbox.status()).values()].reduce((sum, { pending }) => sum + pending, 0),
    },
    {
      name: 'downbeat_alert_channel_failing',
      help: '1 for a channel whose last delivery failed, else 0.',
      label: 'channel',
      async read() {
        const status = await outbox.status();
        return Object.fromEntries(channels.map(({ name }) => [name, Number(status.get(name)?.error !== undefined)]));
      },
    },
  ];
}

export function wireAlerts(platform: Platform, options: AlertsOptions): AlertsPart {
  const { settings, database, events, clock, clockGuard, log } = platform;
  const linkTo = linksOf(platform, options);
  const channels = configuredChannels(settings.alertChannels, settings.alerts, linkTo, clock);
  const recorder = new AlertRecorder({ ...settings.alerts, channels }, clock);
  const [store, outbox] = [new SqlAlertStore(database), new SqlOutbox(database)];
  const parts = { store, outbox, recorder, clock, clockGuard, log };

  const upkeep = new Upkeep({ ...parts, keep: settings.alerts.keep });
  const upkeepLoop = new Loop({ name: 'alerts', clock, log, turn: () => upkeep.tick() });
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
  const raise = (problem: Problem | undefined): void => {
    if (!problem) return;
    const stored = store.transaction((tx) => recorder.record(tx, { problems: [problem] }));
    stored.catch((error: unknown) => log.error({ err: error }, 'An alert could not be stored'));
  };
  events.on('slotFailed', (slot) =>
    raise(problemOfRun({ ...slot, slot: slot.scheduledTime, origin: 'cron', outcome: 'not-started' })),
  );
  events.on('slotsSkipped', (skip) => raise(problemOfSkip({ ...skip, count: skip.count, detail: '' })));
  events.on('schedulePausedItself', (pause) => raise(problemOfPause(pause, pause.reason, clock.now())));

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
    gauges: gaugesOf(store, outbox, channels),
    onPassEnded: (tx, report) => recorder.recordPass(new SqlAlertTransaction(tx), report),
    checkChannel: (name) => (channelNamed(channels, name) ? undefined : unknownChannel(channels, name)),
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
