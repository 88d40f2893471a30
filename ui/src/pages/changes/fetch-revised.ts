/** A schedule with its tags and the revision on which a write can be based. */

import { hasStatus } from '../../api/api-error.js';
import { api } from '../../api/client.js';
import { NO_REVISION, type Revised, revisedAnswer } from '../../api/revisions.js';
import type { ScheduleWithTags } from '../../api/types.js';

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
