/** Reads a schedule with its tags and revision, and its change log. */

import { hasStatus } from '../../api/api-error.js';
import { answer, api } from '../../api/client.js';
import { NO_REVISION, type Revised, revisedAnswer } from '../../api/revisions.js';
import type { ChangeEntry, ScheduleWithTags } from '../../api/types.js';

export function fetchExisting(name: string): Promise<Revised<ScheduleWithTags>> {
  return revisedAnswer(
    api.GET('/api/scheduler/schedules/{name}', { params: { path: { name }, query: { withTags: true } } }),
  );
}

/** The value is undefined when there is no such schedule. */
export function fetchRevised(name: string): Promise<Revised<ScheduleWithTags | undefined>> {
  return fetchExisting(name).catch((error: unknown) => {
    if (hasStatus(error, 404)) return { value: undefined, revision: NO_REVISION };
    throw error;
  });
}

export function fetchChanges(
  name: string,
  size: number,
  after?: string,
): Promise<{ results: ChangeEntry[]; next?: string }> {
  const query = { kind: 'schedule' as const, name, size, after: after ? Number(after) : undefined };
  return answer(api.GET('/api/changes', { params: { query } }));
}
