/** The scheduler alone, for a host that has its own engine, its own routes and perhaps many tenants. */

import type { OrgProvider } from '../scheduler/org.js';
import type { Scheduler } from '../scheduler/scheduler.js';
import type { WorkflowStarter } from '../scheduler/workflow-starter.js';
import { wireDatabase } from './database.js';
import { type HostOptions, prepareHosting } from './embed.js';
import { platformOn } from './platform.js';
import { createScheduler } from './scheduler.js';
import { Teardown } from './teardown.js';

export interface OpenSchedulerOptions extends HostOptions {
  starter: WorkflowStarter;
  /** Asked during each call. By default everything belongs to one org. */
  org?: OrgProvider;
}

export type OpenScheduler = Pick<
  Scheduler,
  'dao' | 'schedules' | 'forecast' | 'timeline' | 'runs' | 'manualRuns' | 'backfills' | 'calendars' | 'tags' | 'admin'
> & {
  /** Waits for the starts under way, and closes the database. */
  stop(): Promise<void>;
};

/** Opens the database that the settings name, and begins to fire. */
export async function openScheduler(options: OpenSchedulerOptions): Promise<OpenScheduler> {
  const { settings, log } = await prepareHosting(options);
  const teardown = new Teardown(log);
  try {
    const database = await wireDatabase(settings, log, teardown, options.clock);
    const platform = platformOn(database, settings, log);
    const { scheduler, services } = await createScheduler(platform, options.starter, options.org);
    for (const service of [...services, platform.clockGuard.loop]) {
      teardown.add(() => service.stop());
      await service.start();
    }
    const { dao, schedules, forecast, timeline, runs, manualRuns, backfills, calendars, tags, admin } = scheduler;
    return {
      dao,
      schedules,
      forecast,
      timeline,
      runs,
      manualRuns,
      backfills,
      calendars,
      tags,
      admin,
      stop: () => teardown.run(),
    };
  } catch (error) {
    await teardown.run();
    throw error;
  }
}
