/** Every route under /api/scheduler. */

import type { Scheduler } from '../../../scheduler/scheduler.js';
import type { Routes } from '../../api.js';
import { adminRoutes } from './admin.js';
import { calendarRoutes } from './calendars.js';
import { forecastRoutes } from './forecast.js';
import { historyRoutes } from './history.js';
import { backfillRoutes, runRoutes } from './runs.js';
import { bulkRoutes, type ScheduleWarnings, scheduleRoutes } from './schedules.js';
import { searchRoutes, tagRoutes } from './search.js';

export function schedulerRoutes(scheduler: Scheduler, warningsOf: ScheduleWarnings): Routes[] {
  return [
    scheduleRoutes,
    bulkRoutes,
    searchRoutes,
    tagRoutes,
    forecastRoutes,
    runRoutes,
    historyRoutes,
    backfillRoutes,
    calendarRoutes,
    adminRoutes,
  ].map((register) => (api) => register(api, scheduler, warningsOf));
}
