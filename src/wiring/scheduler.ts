/** The scheduler, its stores, its optional cache and its routes, over whichever engine starts the workflows. */

import { randomUUID } from 'node:crypto';
import { SECOND } from '../common/clock.js';
import type { Service } from '../common/lifecycle.js';
import type { Gauge } from '../http/gauge.js';
import { shareWhilePending } from '../http/probing.js';
import { schedulerRoutes } from '../http/routes/scheduler/index.js';
import { warningRoutes } from '../http/routes/warnings.js';
import type { OrgProvider } from '../scheduler/org.js';
import type { Rules } from '../scheduler/plan/plan.js';
import { Scheduler } from '../scheduler/scheduler.js';
import type { WorkflowStarter } from '../scheduler/workflow-starter.js';
import { initMetadata } from '../storage/metadata.js';
import { schedulerStores } from '../storage/scheduler/stores.js';
import { type TimingChecks, Warnings } from '../warnings/warnings.js';
import type { EnginePart, Part, Platform } from './part.js';

export async function createScheduler(
  { settings, database, clock, clockGuard, historyWriter, log, events }: Omit<Platform, 'stopping'>,
  starter: WorkflowStarter,
  org?: OrgProvider,
  alertChannels?: Rules['alertChannels'],
): Promise<{ scheduler: Scheduler; services: Service[] }> {
  const stores = schedulerStores(database, historyWriter);
  const services: Service[] = [];
  const { url } = settings.redis;
  const seconds = settings.scheduler.cacheSeconds;
  if (url && seconds > 0) {
    const { SchedulerRedisCacheDAO } = await import('../storage/redis/scheduler-redis-cache-dao.js');
    const installation = await initMetadata(database, 'installation', randomUUID().slice(0, 8));
    const cache = new SchedulerRedisCacheDAO(stores.dao, { url, installation, seconds, clock, log });
    stores.dao = cache;
    stores.invalidate = (keys) => cache.invalidate(keys);
    services.push(cache);
  }
  const scheduler = new Scheduler(
    { ...stores, starter, clock, clockGuard, log, events, org },
    { ...settings.scheduler, alertChannels },
  );
  return { scheduler, services: [...services, scheduler] };
}

function gaugesOf({ admin }: Scheduler): Gauge[] {
  // A scrape reads all its gauges at once, so they share one reading.
  const state = shareWhilePending(() => admin.state());
  return [
    {
      name: 'downbeat_oldest_overdue_slot_seconds',
      help: 'How late the oldest due slot that has not started is; 0 when there is none.',
      read: async () => (await state()).overdueMs / SECOND,
    },
    {
      name: 'downbeat_unreadable_schedules',
      help: 'Schedules that are set aside because their rows cannot be read.',
      read: async () => (await state()).unreadableSchedules,
    },
    {
      name: 'downbeat_firing_paused',
      help: '1 while all firing is paused.',
      read: async () => Number((await state()).paused),
    },
  ];
}

export async function wireScheduler(
  platform: Platform,
  { starter, definitionChecks }: EnginePart,
  org: OrgProvider,
  alertChannels: Rules['alertChannels'],
): Promise<Part & { scheduler: Scheduler }> {
  const { scheduler, services } = await createScheduler(platform, starter, org, alertChannels);
  const checkTiming: TimingChecks = (schedules) => scheduler.forecast.checks.ofSchedules(schedules);
  return {
    scheduler,
    services,
    checks: scheduler.checks,
    routes: [
      ...schedulerRoutes(scheduler, (schedules) => new Warnings(definitionChecks).ofSchedules(schedules, checkTiming)),
      warningRoutes(definitionChecks, checkTiming),
    ],
    gauges: gaugesOf(scheduler),
  };
}
