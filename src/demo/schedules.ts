/** The demo's schedules, with their calendar and tags. */

import type { JsonObject } from '../common/json.js';
import type { DemoApi } from './api.js';

export interface DemoSchedule extends JsonObject {
  name: string;
  labels: Record<string, string>;
}

export const NIGHTLY_BILLING: DemoSchedule = {
  name: 'nightly-billing',
  description: 'Starts a family of three workflows at 02:00.',
  cronExpression: '0 0 2 * * *',
  zoneId: 'UTC',
  runCatchupScheduleInstances: true,
  startWorkflowRequest: { name: 'billing' },
  labels: { team: 'finance', tier: 'critical' },
};

export const PRESENT_SCHEDULES: DemoSchedule[] = [
  {
    name: 'heartbeat',
    description: 'Runs every two seconds.',
    cronExpression: '*/2 * * * * *',
    startWorkflowRequest: { name: 'heartbeat' },
    labels: { team: 'platform' },
  },
  {
    name: 'failing-import',
    description: 'Its workflow fails every time, and the schedule keeps firing.',
    cronExpression: '*/10 * * * * *',
    startWorkflowRequest: { name: 'import_prices', input: { delivered: false } },
    labels: { team: 'catalogue' },
  },
  {
    name: 'slow-index',
    description: 'A job of twelve seconds on a five-second cron: slots that would overlap are skipped.',
    cronExpression: '*/5 * * * * *',
    policy: { overlap: 'skip', timeout: '1m', concurrency: { group: 'search-cluster', limit: 1 } },
    startWorkflowRequest: { name: 'rebuild_index' },
    labels: { team: 'catalogue' },
  },
  {
    name: 'weekday-report',
    description: 'A crontab line: at 09:00 in New York, except on holidays.',
    cronExpression: '0 9 * * 1-5',
    zoneId: 'America/New_York',
    policy: { excludeCalendars: ['holidays'] },
    startWorkflowRequest: { name: 'send_report', input: { to: 'finance' } },
    labels: { team: 'finance' },
  },
  {
    name: 'month-end-invoices',
    description: 'On the last business day of the month, with the month to bill as an input.',
    cronExpression: '0 0 18 L * *',
    zoneId: 'America/New_York',
    policy: {
      excludeCalendars: ['holidays'],
      onExcluded: 'previous',
      inputs: { month: { from: 'slot', format: 'yyyy-MM' } },
    },
    startWorkflowRequest: { name: 'send_report', input: { to: 'accounts' } },
    labels: { team: 'accounts' },
  },
  {
    name: 'incremental-sync',
    description: 'Every 90 seconds, and each run is told when the last good one was.',
    cronExpression: '@every 90s',
    policy: { inputs: { since: { from: 'last-success' }, until: { from: 'slot' } } },
    startWorkflowRequest: { name: 'heartbeat' },
    labels: { team: 'catalogue' },
  },
  {
    name: 'payroll',
    description: 'Every other Friday, or the business day before it.',
    cronExpression: '@every 2w from 2026-01-09T10:00',
    zoneId: 'America/New_York',
    policy: { excludeCalendars: ['holidays'], onExcluded: 'previous' },
    startWorkflowRequest: { name: 'send_report', input: { to: 'payroll' } },
    labels: { team: 'accounts' },
  },
  {
    name: 'paused-digest',
    description: 'Resume it to see it run every fifteen seconds.',
    cronExpression: '*/15 * * * * *',
    paused: true,
    pausedReason: 'Waiting for the new template',
    startWorkflowRequest: { name: 'send_report', input: { to: 'everyone' } },
    labels: { team: 'platform' },
  },
];

export async function saveHolidays(api: DemoApi, now: number): Promise<void> {
  const thisYear = new Date(now).getUTCFullYear();
  const years = [thisYear, thisYear + 1];
  await api.send('PUT', '/scheduler/calendars/holidays', {
    description: 'Days on which the office is closed.',
    weekdays: ['SAT', 'SUN'],
    dates: years.flatMap((year) => [
      { date: `${year}-01-01`, name: 'New Year' },
      { date: `${year}-07-04`, name: 'Independence Day' },
    ]),
    ranges: years.map((year) => ({ from: `${year}-12-24`, to: `${year}-12-31`, name: 'Winter break' })),
  });
}

export async function saveSchedule(api: DemoApi, { labels, ...schedule }: DemoSchedule): Promise<void> {
  const tags = Object.entries(labels).map(([key, value]) => ({ key, value }));
  await api.send('POST', '/scheduler/schedules', schedule);
  await api.send('PUT', `/scheduler/schedules/${schedule.name}/tags`, tags);
}
