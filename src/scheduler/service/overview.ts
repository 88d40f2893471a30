/** A page of schedules with their state, tags and last outcomes, as the home page lists them. */

import { mapBatches, type StreamedPage } from '../../common/lists.js';
import type { Schedule } from '../../wire/schedule.js';
import type { ScheduleOverview, ScheduleState } from '../../wire/schedule-history.js';
import type { Detail, ScheduleSearch } from '../catalog.js';
import type { Context } from './context.js';
import { describeTiming } from './forecast.js';
import { ScheduleLists } from './schedule-lists.js';

const OUTCOMES_SHOWN = 10;

/** The newest `limit` slots of each schedule, by name. */
export type LatestRuns = (
  names: readonly string[],
  limit: number,
) => Promise<Map<string, Pick<ScheduleOverview, 'lastOutcomes' | 'lastRuns'>>>;

export async function overviewOf(
  context: Context,
  latest: LatestRuns,
  search: ScheduleSearch,
  detail: Detail,
  signal?: AbortSignal,
): Promise<StreamedPage<ScheduleOverview>> {
  const orgId = context.org.getOrgId();
  const { totalHits, results: names } = await context.catalog.search(orgId, search, signal);
  const [tags, outcomes] = await Promise.all([context.catalog.tagsOf(orgId, names), latest(names, OUTCOMES_SHOWN)]);
  const results = mapBatches(new ScheduleLists(context).read(orgId, names, { detail }), (schedules) =>
    schedules.map((schedule) => ({
      schedule,
      cronInWords: schedule.unreadable === undefined ? describeTiming(schedule) : '',
      state: stateOf(schedule),
      tags: tags.get(schedule.name) ?? [],
      ...(outcomes.get(schedule.name) ?? { lastOutcomes: [], lastRuns: [] }),
    })),
  );
  return { totalHits, results };
}

function stateOf({ unreadable, paused, nextRunTime }: Schedule): ScheduleState {
  if (unreadable !== undefined) return 'unreadable';
  if (paused) return 'paused';
  return nextRunTime === undefined ? 'ended' : 'active';
}
