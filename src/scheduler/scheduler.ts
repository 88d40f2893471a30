/** The scheduler as a whole: the services that requests call, and the loops that fire. */

import type { Clock } from '../common/clock.js';
import type { TrustedTime } from '../common/clock-guard.js';
import type { Events } from '../common/events.js';
import type { HealthCheck } from '../common/health.js';
import type { Service } from '../common/lifecycle.js';
import type { Log } from '../common/log.js';
import type { RestorePause } from '../common/restore-pause.js';
import type { Catalog } from './catalog.js';
import type { DueQueue } from './due-queue.js';
import { Firing, type FiringOptions } from './firing/firing.js';
import { Signals } from './firing/signals.js';
import type { HistoryReader, HistoryUpkeep } from './history/store.js';
import type { ScheduleKey } from './model.js';
import { defaultOrgProvider, type OrgProvider } from './org.js';
import type { Rules } from './plan/plan.js';
import { Planner } from './planner.js';
import type { Leases, Records } from './record-store.js';
import type { SchedulerDAO } from './scheduler-dao.js';
import { Admin } from './service/admin.js';
import { Backfills } from './service/backfills.js';
import { CalendarService } from './service/calendars.js';
import { Editing } from './service/editing.js';
import { Forecast } from './service/forecast.js';
import { Load } from './service/load.js';
import { ManualRuns } from './service/manual-runs.js';
import { Runs } from './service/runs.js';
import { ScheduleLists } from './service/schedule-lists.js';
import { SchedulerService } from './service/scheduler-service.js';
import { TagService } from './service/tags.js';
import { Timeline } from './service/timeline.js';
import type { WorkflowStarter } from './workflow-starter.js';

export interface SchedulerOptions extends Rules, FiringOptions {
  defaultZone: string;
}

export interface SchedulerStores {
  dao: SchedulerDAO;
  /** For a `dao` that caches: called after each commit that changes schedules. It must not reject. */
  invalidate?(keys: readonly ScheduleKey[]): Promise<void>;
  queue: DueQueue;
  leases: Leases;
  records: Records;
  history: HistoryReader;
  upkeep: HistoryUpkeep;
  catalog: Catalog;
  restorePause: RestorePause;
  /** False when no other process can be using the database. */
  isShared: boolean;
}

export interface SchedulerParts extends SchedulerStores {
  starter: WorkflowStarter;
  clock: Clock;
  clockGuard: TrustedTime;
  log: Log;
  events: Events;
  org?: OrgProvider;
}

export class Scheduler implements Service {
  readonly dao: SchedulerDAO;
  readonly schedules: SchedulerService;
  readonly lists: ScheduleLists;
  readonly forecast: Forecast;
  readonly load: Load;
  readonly timeline: Timeline;
  readonly runs: Runs;
  readonly manualRuns: ManualRuns;
  readonly backfills: Backfills;
  readonly calendars: CalendarService;
  readonly tags: TagService;
  readonly admin: Admin;
  readonly checks: HealthCheck[];
  private readonly firing: Firing;

  constructor(parts: SchedulerParts, options: SchedulerOptions) {
    const { defaultZone, enabled } = options;
    const signals = new Signals();
    const planner = new Planner({ ...parts, signals, rules: options });
    this.firing = new Firing({ ...parts, signals, planner }, options);

    const { path, admission } = this.firing;
    const context = { ...parts, org: parts.org ?? defaultOrgProvider, planner, path, defaultZone, enabled };
    this.dao = parts.dao;
    const editing = new Editing(context);
    this.schedules = new SchedulerService(context, editing);
    this.forecast = new Forecast(context);
    this.load = new Load(context, options.jitterMaxMs);
    this.timeline = new Timeline(context, parts.starter);
    this.lists = new ScheduleLists(context);
    this.manualRuns = new ManualRuns(context, admission, this.timeline);
    this.runs = new Runs(context);
    this.backfills = new Backfills(context);
    this.calendars = new CalendarService(context);
    this.tags = new TagService(context, editing);
    this.admin = new Admin(context, parts.leases);
    this.checks = [this.admin, ...this.firing.checks, ...this.firing.loops];
  }

  start(): Promise<void> {
    return this.firing.start();
  }

  /** Waits for the starts under way to be settled. */
  stop(): Promise<void> {
    return this.firing.stop();
  }
}
