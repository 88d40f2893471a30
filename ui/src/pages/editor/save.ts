/** Saves an edit on top of the schedule as it is now, which may not be as it was when the editor opened. */

import { ApiError, hasStatus } from '../../api/api-error.js';
import { answer, api } from '../../api/client.js';
import { fetchSchedule, fetchTags } from '../../api/lookups.js';
import type { Schedule } from '../../api/types.js';
import { tagOf, tagText } from '../../components/tag-links.js';
import { type Edit, editedSchedule } from './draft.js';

function findSchedule(name: string): Promise<Schedule | undefined> {
  return fetchSchedule(name).catch((error: unknown) => {
    if (hasStatus(error, 404) || hasStatus(error, 400)) return undefined;
    throw error;
  });
}

export async function createSchedule(template: Schedule, edit: Edit): Promise<void> {
  const body = editedSchedule(template, edit);
  // Where the name is blank or reserved, the look-up would reach another route; the save then says what is wrong.
  if (body.name && (await findSchedule(body.name))?.name === body.name) {
    const message = 'A schedule of this name exists already';
    throw new ApiError(409, message, [{ path: 'name', message }]);
  }
  await answer(api.POST('/api/scheduler/schedules', { body }));
}

export async function updateSchedule(edit: Edit): Promise<void> {
  const stored = await findSchedule(edit.after.name);
  if (!stored) throw new Error('This schedule has been deleted meanwhile.');
  await answer(api.POST('/api/scheduler/schedules', { body: editedSchedule(stored, edit) }));
}

/** Tags that were added elsewhere meanwhile stay, and so does the `type` of each. */
export async function saveTags(name: string, before: readonly string[], after: readonly string[]): Promise<void> {
  const added = after.filter((text) => !before.includes(text));
  const removed = before.filter((text) => !after.includes(text));
  if (added.length === 0 && removed.length === 0) return;
  const kept = (await fetchTags(name)).filter((tag) => ![...added, ...removed].includes(tagText(tag)));
  const body = [...kept, ...added.map(tagOf)];
  await answer(api.PUT('/api/scheduler/schedules/{name}/tags', { params: { path: { name } }, body }));
}
