/** The metrics of alerts, and the opt-in metrics of each schedule. */

import type { AlertStore, Outbox } from '../alerts/stores.js';
import { SECOND } from '../common/clock.js';
import type { Gauge } from '../http/gauge.js';
import { shareWhilePending } from '../http/probing.js';
import { DEFAULT_ORG_ID } from '../scheduler/org.js';
import { type LastRuns, readLastRuns } from '../storage/alerts/last-runs.js';
import { ALERT_TYPES } from '../wire/alerts.js';
import type { Platform } from './part.js';

export function alertGauges(store: AlertStore, outbox: Outbox, channels: readonly { name: string }[]): Gauge[] {
  const noneOpen = Object.fromEntries(ALERT_TYPES.filter((type) => type !== 'recovered').map((type) => [type, 0]));
  const readStatus = shareWhilePending(() => outbox.status());
  return [
    {
      name: 'downbeat_alerts_open',
      help: 'Open alerts, by type.',
      label: 'type',
      read: async () => ({ ...noneOpen, ...(await store.countOpen()) }),
    },
    {
      name: 'downbeat_alerts_waiting',
      help: 'Messages that have not been delivered yet.',
      read: async () => [...(await readStatus()).values()].reduce((sum, { pending }) => sum + pending, 0),
    },
    {
      name: 'downbeat_alert_channel_failing',
      help: '1 for a channel whose last delivery failed, else 0.',
      label: 'channel',
      async read() {
        const status = await readStatus();
        return Object.fromEntries(channels.map(({ name }) => [name, Number(status.get(name)?.error !== undefined)]));
      },
    },
  ];
}

const labelsOf = ({ orgId, scheduleName }: LastRuns): Record<string, string> =>
  orgId === DEFAULT_ORG_ID ? { schedule: scheduleName } : { schedule: scheduleName, org: orgId };

export function scheduleGauges({ settings, database }: Platform): Gauge[] {
  const { perSchedule, maxSchedules } = settings.metrics;
  if (!perSchedule) return [];
  const read = shareWhilePending(() => readLastRuns(database.reader(), maxSchedules));
  return [
    {
      name: 'downbeat_schedule_last_success_timestamp_seconds',
      help: "When a schedule's latest successful run ended. Absent until it has one.",
      labels: ['schedule', 'org'],
      read: async () =>
        (await read()).schedules.flatMap((one) =>
          one.lastSuccessTime === null ? [] : { labels: labelsOf(one), value: one.lastSuccessTime / SECOND },
        ),
    },
    {
      name: 'downbeat_schedule_last_outcome',
      help: "1, for the outcome of a schedule's latest finished run.",
      labels: ['schedule', 'org', 'outcome'],
      read: async () =>
        (await read()).schedules.flatMap((one) =>
          one.lastOutcome === null ? [] : { labels: { ...labelsOf(one), outcome: one.lastOutcome }, value: 1 },
        ),
    },
    {
      name: 'downbeat_schedule_metrics_omitted',
      help: 'Schedules that have no series of their own, because of downbeat.metrics.max-schedules.',
      read: async () => (await read()).omitted,
    },
  ];
}
