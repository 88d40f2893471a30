/** Gives each schedule that really changed its next revision, and records the change in the same transaction. */

import { type Caller, DOWNBEAT } from '../common/caller.js';
import { actionBetween, type Change, isSameJson } from '../common/changes.js';
import type { JsonObject } from '../common/json.js';
import { NO_REVISION, revisionOf } from '../common/revisions.js';
import type { ChangeAction } from '../wire/changes.js';
import type { Tag } from '../wire/schedule.js';
import type { ChangeRecords } from './change-records.js';
import type { WorkflowSchedule } from './model.js';
import type { Plan } from './plan/plan.js';

export interface ScheduleChange {
  orgId: string;
  name: string;
  caller: Caller;
  /** Undefined when it did not exist. */
  before: WorkflowSchedule | { unreadable: string } | undefined;
  /** Its `schedule` is replaced by one with the new revision. Undefined when it is deleted. */
  after: { schedule: WorkflowSchedule } | undefined;
  /** The new tags, given the stored ones. */
  retag?(tags: Tag[]): Tag[];
  /** By default it follows from what differs. */
  action?: ChangeAction;
}

/** Call it before the schedules are written, because it sets their revisions. It writes the tags itself. */
export async function recordScheduleChanges(
  store: ChangeRecords,
  time: number,
  all: readonly ScheduleChange[],
): Promise<void> {
  for (const orgId of new Set(all.map((change) => change.orgId))) {
    const changes = all.filter((change) => change.orgId === orgId);
    const namesOf = (some: ScheduleChange[]): string[] => some.map(({ name }) => name);
    const storedTags = await store.tagsOf(orgId, namesOf(changes.filter(({ before }) => before)));
    const logged = await store.lastRevisions(
      orgId,
      'schedule',
      namesOf(changes.filter(({ before }) => !isReadable(before))),
    );
    const newTags = new Map<string, Tag[]>();
    const entries: Change[] = [];

    for (const { name, caller, before: old, after: holder, retag, action } of changes) {
      if (holder?.schedule.pausedByOwner && !holder.schedule.paused)
        holder.schedule = { ...holder.schedule, pausedByOwner: undefined };
      const oldTags = storedTags.get(name) ?? [];
      const tags = distinct(retag?.(oldTags) ?? oldTags);
      const before = isReadable(old) ? contentOf(old, oldTags) : old;
      const after = holder && contentOf(holder.schedule, tags);
      const found = before && after ? actionOf(before, after) : actionBetween(before, after);
      if (!found) continue;
      const revision =
        1 + (isReadable(old) ? revisionOf(old) : Math.max(logged.get(name) ?? NO_REVISION, old ? 1 : NO_REVISION));
      if (holder) holder.schedule = { ...holder.schedule, revision };
      if (!isSameJson(tags, oldTags)) newTags.set(name, tags);
      entries.push({ time, caller, orgId, kind: 'schedule', name, action: action ?? found, revision, before, after });
    }
    await store.saveTags(orgId, newTags);
    await store.record(entries);
  }
}

/** What Downbeat did by itself: a pause after failures, or the end of a timed pause. */
export function automaticChanges(plans: readonly Plan[]): ScheduleChange[] {
  return plans
    .filter(({ redefined }) => redefined)
    .map(({ before, after }) => ({
      orgId: after.orgId,
      name: after.scheduleName,
      caller: DOWNBEAT,
      before: before?.schedule,
      after,
    }));
}

function isReadable(before: ScheduleChange['before']): before is WorkflowSchedule {
  return before !== undefined && 'name' in before;
}

function distinct(tags: readonly Tag[]): Tag[] {
  return tags.filter(
    (tag, index) => tags.findIndex(({ key, value }) => key === tag.key && value === tag.value) === index,
  );
}

/** Without the fields that every save sets. It can be saved again as it is. */
function contentOf(schedule: WorkflowSchedule, tags: Tag[]): JsonObject {
  const { orgId, revision, nextRunTime, createTime, createdBy, updatedTime, updatedBy, ...content } = schedule;
  return { ...content, tags };
}

const PAUSE_FIELDS = ['paused', 'pausedReason', 'pausedUntil', 'pausedByOwner'];

/** Undefined when nothing differs. */
function actionOf(before: JsonObject, after: JsonObject): ChangeAction | undefined {
  const differing = Object.keys({ ...before, ...after }).filter(
    (field) => before[field] !== after[field] && !isSameJson(before[field], after[field]),
  );
  if (differing.length === 0) return undefined;
  if (differing.every((field) => PAUSE_FIELDS.includes(field))) return after.paused ? 'pause' : 'resume';
  if (differing.every((field) => field === 'tags')) return 'tags';
  return differing.every((field) => field === 'managedBy') ? 'owner' : 'update';
}
