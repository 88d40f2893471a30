/** The alerts webhook, when one is set. It has no health check: a receiver that is down must not take a node out. */

import type { Part, Platform } from './part.js';

export async function wireAlerts({ settings, events, clock, log }: Platform): Promise<Part> {
  const { webhookUrl, minInterval } = settings.alerts;
  if (webhookUrl === undefined) return { services: [], checks: [], routes: [] };
  const { raiseFrom } = await import('../alerts/alert.js');
  const { AlertSender } = await import('../alerts/sender.js');
  const { webhook } = await import('../alerts/webhook.js');

  const sender = new AlertSender({ deliver: webhook(webhookUrl), minInterval, clock, log });
  raiseFrom(events, sender.raise);
  const gauges = [{ name: 'downbeat_alerts_waiting', help: 'Alerts not yet delivered.', read: () => sender.waiting }];
  return { services: [sender], checks: [], routes: [], gauges };
}
