/** The change log's route and pruner. */

import { ChangeLog } from '../changes/change-log.js';
import { changeRoutes } from '../http/routes/changes.js';
import type { OrgProvider } from '../scheduler/org.js';
import type { Scheduler } from '../scheduler/scheduler.js';
import { sqlChangeStore } from '../storage/change-log.js';
import { sqlOwnerStore } from '../storage/owner-store.js';
import type { Part, Platform } from './part.js';

export function wireChanges(platform: Platform, org: OrgProvider, scheduler: Scheduler): Part {
  const { database, settings } = platform;
  const changeLog = new ChangeLog({ ...platform, ...settings.changeLog, store: sqlChangeStore(database) });
  const routes = changeRoutes(changeLog, sqlOwnerStore(database), org, scheduler);
  return { services: [changeLog.pruner], checks: [], routes: [routes] };
}
