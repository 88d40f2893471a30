/** Alerts, their deliveries and their channels, as the API shows them. */

import { z } from 'zod';
import { integer, name } from './fields.js';

export const ALERT_TYPES = [
  'run-failed',
  'deadline-missed',
  'schedule-blocked',
  'start-failed',
  'slots-missed',
  'schedule-paused',
  'cleanup-failed',
  'clock-stepped',
  'recovered',
] as const;
export type AlertType = (typeof ALERT_TYPES)[number];

const CHANNEL_TYPES = ['webhook', 'slack', 'pagerduty'] as const;

export const alertDetails = z.record(z.string(), z.union([z.string(), z.number(), z.array(z.string())]).optional());
export type AlertDetails = z.output<typeof alertDetails>;

export const closeCause = z.enum(['success', 'request', 'schedule-deleted', 'time']);
export type CloseCause = z.output<typeof closeCause>;

export const messageKind = z.enum(['first', 'reminder', 'resolve']);

const delivery = z
  .object({
    channel: z.string(),
    kind: messageKind,
    state: z.enum(['pending', 'delivered', 'failed']),
    attempts: z.int(),
    time: z.int().describe('When it was delivered or given up. While it is pending, when it was queued.'),
    error: z.string().optional().describe('Why the last attempt failed.'),
  })
  .meta({ id: 'AlertDelivery' });
export type DeliveryView = z.output<typeof delivery>;

export const alert = z
  .object({
    id: z.string(),
    type: z.enum(ALERT_TYPES),
    state: z.enum(['open', 'closed']),
    scheduleName: z.string().optional(),
    workflowId: z.string().optional(),
    message: z.string(),
    details: alertDetails,
    url: z.string().describe('The run or the schedule, on the web page.'),
    occurrences: z.int(),
    firstTime: z.int(),
    lastTime: z.int(),
    closedTime: z.int().optional(),
    closedBy: closeCause.optional(),
    deliveries: z.array(delivery).describe('The latest message to each channel. Empty when no channel receives it.'),
  })
  .meta({ id: 'Alert' });
export type AlertView = z.output<typeof alert>;

export const alertsQuery = z.object({
  state: z.enum(['open', 'closed']).optional(),
  type: z.enum(ALERT_TYPES).optional(),
  schedule: name.optional(),
  size: integer(1, 1000).default(100),
  after: integer(1, Number.MAX_SAFE_INTEGER).optional().describe('The `next` of the previous page.'),
});
export type AlertsQuery = z.output<typeof alertsQuery>;

export const alertPage = z.object({ results: z.array(alert), next: z.int().optional() }).meta({ id: 'AlertPage' });
export type AlertPage = z.output<typeof alertPage>;

export const alertChannel = z
  .object({
    name: z.string(),
    type: z.enum(CHANNEL_TYPES),
    tags: z.array(z.string()),
    catchAll: z.boolean().describe('Whether it receives the alerts that no channel claims.'),
    pending: z.int().describe('Messages that wait to be delivered.'),
    error: z.string().optional().describe('Why the last attempt failed, if it did.'),
  })
  .meta({ id: 'AlertChannel' });
export type ChannelView = z.output<typeof alertChannel>;

export const channelTest = z.object({ delivered: z.boolean(), error: z.string().optional() });
export type ChannelTest = z.output<typeof channelTest>;
