/** Storage for looking schedules up: searches, tags, calendars and backfills. */

import type { Page } from '../wire/replies.js';
import type { Tag } from '../wire/schedule.js';
import type { ScheduleState } from '../wire/schedule-history.js';
import type { Calendar } from '../wire/schedule-policy.js';
import type { BackfillJob, Entry, ScheduleKey, WorkflowSchedule } from './model.js';

export interface ScheduleSearch {
  /** Each is part of the name, in any letter case. */
  nameParts: string[];
  workflowName?: string;
  paused?: boolean;
  state?: ScheduleState;
  /** Without a value, any value of the key. */
  tag?: { key: string; value?: string };
  order: { field: 'name' | 'workflowName' | 'nextRunTime'; descending: boolean };
  start: number;
  size: number;
}

export interface Catalog {
  search(orgId: string, search: ScheduleSearch): Promise<Page<WorkflowSchedule>>;
  /** Readable schedules in order of name, and the name to go on after while there may be more. */
  entriesAfter(orgId: string, name: string, limit: number): Promise<{ entries: Entry[]; last: string | undefined }>;
  tagsOf(orgId: string, names: readonly string[]): Promise<Map<string, Tag[]>>;
  /** False when there is no such schedule. */
  changeTags(key: ScheduleKey, change: (tags: Tag[]) => Tag[]): Promise<boolean>;
  distinctTags(orgId: string, limit: number): Promise<Tag[]>;
  allCalendars(orgId: string): Promise<Calendar[]>;
  /** Newest first. */
  backfills(key: ScheduleKey, id?: string): Promise<BackfillJob[]>;
}
