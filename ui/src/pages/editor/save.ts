/** Saves a schedule and its tags in one request, unless someone else has changed it since the editor read it. */

import { ApiError, hasStatus } from '../../api/api-error.js';
import { answer, api } from '../../api/client.js';
import { basedOn, NO_REVISION, PRECONDITION_FAILED, type Revised } from '../../api/revisions.js';
import type { ScheduleRequest, ScheduleWithTags, Tag } from '../../api/types.js';
import { tagOf, tagText } from '../../components/tag-links.js';
import { differences } from '../changes/differences.js';
import { fetchRevised } from '../changes/lookups.js';
import { draftOf, type Edit, editedSchedule } from './draft.js';

/** What the editor's fields were filled from. */
export type Base = Revised<ScheduleWithTags>;

export class ChangedElsewhere extends Error {
  /** The value is undefined if it was deleted. */
  constructor(readonly current: Revised<ScheduleWithTags | undefined>) {
    super('The schedule was changed elsewhere.');
  }
}

export class SaveUnconfirmed extends Error {
  constructor() {
    super('The server did not answer, so this may or may not have been saved. It is safe to save again.');
  }
}

/** A tag that stays keeps its `type`, which the editor does not show. */
function tagsOf(stored: readonly Tag[], texts: readonly string[]): Tag[] {
  return texts.map((text) => stored.find((tag) => tagText(tag) === text) ?? tagOf(text));
}

function bodyOf({ value, revision }: Base, edit: Edit): ScheduleRequest {
  const { paused, pausedReason, pausedUntil, tags = [] } = value;
  const isRecreated = revision === NO_REVISION && !edit.isNew;
  return {
    ...editedSchedule(value, edit),
    ...(isRecreated && { paused, pausedReason, pausedUntil }),
    tags: tagsOf(tags, edit.after.tags),
  };
}

function matches(stored: ScheduleWithTags, body: ScheduleRequest, isNew: boolean): boolean {
  const draft = draftOf(stored, stored.tags ?? []);
  const unedited = bodyOf({ value: stored, revision: 1 }, { before: draft, after: draft, isNew });
  // The server fills in what the request leaves empty.
  return differences(unedited, body).every(({ path, after }) => path.endsWith('zoneId') && !after);
}

/** `wasUnconfirmed` says that an earlier attempt may have been saved. */
export async function saveSchedule(base: Base, edit: Edit, wasUnconfirmed: boolean): Promise<void> {
  const body = bodyOf(base, edit);
  try {
    const params = { query: { withTags: true }, header: basedOn(base.revision) };
    await answer(api.POST('/api/scheduler/schedules', { body, params }));
  } catch (error) {
    const isUnanswered = hasStatus(error, 0);
    if (!isUnanswered && !hasStatus(error, PRECONDITION_FAILED)) throw error;
    const current = await fetchRevised(body.name).catch(() => {
      throw isUnanswered || wasUnconfirmed ? new SaveUnconfirmed() : error;
    });
    if ((isUnanswered || wasUnconfirmed) && current.value && matches(current.value, body, edit.isNew)) return;
    // The request may still be on its way.
    if (current.revision === base.revision) throw new SaveUnconfirmed();
    if (!edit.isNew) throw new ChangedElsewhere(current);
    const message = 'A schedule of this name exists already';
    throw new ApiError(409, message, [{ path: 'name', message }]);
  }
}
