/** Storage for looking schedules up: searches, tags, calendars and backfills. Nothing here can delay firing. */

import type { Page } from '../wire/replies.js';
import type { Tag } from '../wire/schedule.js';
import type { ScheduleState } from '../wire/schedule-history.js';
import type { Calendar } from '../wire/schedule-policy.js';
import type { Rows } from './due-queue.js';
import type { BackfillJob, ScheduleKey, StoredSchedule, WorkflowSchedule } from './model.js';

export interface ScheduleFilter {
  /** Each is part of the name, in any letter case. */
  nameParts: string[];
  workflowName?: string;
  paused?: boolean;
  state?: ScheduleState;
  /** Without a value, any value of the key. */
  tag?: { key: string; value?: string };
  /** Only the schedules whose `dependsOn` names this one. */
  dependsOn?: string;
}

export interface ScheduleSearch extends ScheduleFilter {
  order: { field: 'name' | 'workflowName' | 'nextRunTime'; descending: boolean };
  start: number;
  size: number;
}

/** A summary is a schedule whose start request has no `input`, `taskToDomain` or `workflowDef`. */
export type Detail = 'whole' | 'summary';

/** Schedules that have the same slots. `entry` has their timing and cursor, and nothing else of theirs. */
export interface TimingGroup {
  entry: StoredSchedule;
  names: string[];
}

export interface TimingPage {
  groups: TimingGroup[];
  /** Rows that another program wrote, which have to be read one by one. */
  ungrouped: string[];
  /** The name to continue after; undefined on the last page. */
  last: string | undefined;
}

export interface Catalog {
  /** The names on one page. */
  search(orgId: string, search: ScheduleSearch, signal?: AbortSignal): Promise<Page<string>>;
  /** The next names, in order. */
  namesAfter(orgId: string, filter: ScheduleFilter, after: string, limit: number): Promise<string[]>;
  /** How many bytes reading each would take. */
  sizes(orgId: string, names: readonly string[], detail: Detail): Promise<Map<string, number>>;
  /** In the order of `names`, without those that do not exist. */
  schedules(orgId: string, names: readonly string[], detail: Detail): Promise<WorkflowSchedule[]>;
  /** Summaries with their cursors and state. */
  summaries(orgId: string, names: readonly string[]): Promise<Rows>;
  /** Of the next schedules by name, those that have a slot up to `until`. */
  timingsAfter(orgId: string, after: string, until: number, signal?: AbortSignal): Promise<TimingPage>;
  tagsOf(orgId: string, names: readonly string[]): Promise<Map<string, Tag[]>>;
  /** As the change log has it; undefined if it does not. */
  scheduleAtRevision(orgId: string, name: string, revision: number): Promise<unknown>;
  distinctTags(orgId: string, limit: number): Promise<Tag[]>;
  /** The size in bytes of every calendar, in order of name. */
  calendarSizes(orgId: string): Promise<Map<string, number>>;
  /** In order of name. */
  calendars(orgId: string, names: readonly string[]): Promise<Calendar[]>;
  /** Newest first. */
  backfills(key: ScheduleKey, id?: string): Promise<BackfillJob[]>;
}
