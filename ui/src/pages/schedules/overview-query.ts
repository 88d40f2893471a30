/** The list's filters, read from the address, and the page of schedules that they select. */

import { answer, api } from '../../api/client.js';
import type { Schedule, ScheduleOverview } from '../../api/types.js';
import { useQueryString } from '../../components/use-query-string.js';
import type { ScheduleState } from '../../schedule-words/state.js';

export const FILTER_STATES: ScheduleState[] = ['active', 'paused', 'ended', 'unreadable'];

export interface Filters {
  search: string | undefined;
  tag: string | undefined;
  state: ScheduleState | undefined;
  workflowName: string | undefined;
}

export interface OverviewPage {
  totalHits: number;
  results: ScheduleOverview[];
}

export function useFilters(): Filters {
  const { get } = useQueryString();
  const state = FILTER_STATES.find((known) => known === get('state'));
  return { search: get('search'), tag: get('tag'), state, workflowName: get('workflowName') };
}

export function fetchOverview(filters: Filters, start: number, size: number): Promise<OverviewPage> {
  return answer(api.GET('/api/scheduler/overview', { params: { query: { ...filters, start, size, summary: true } } }));
}

const ROWS_AT_A_TIME = 200;

export async function fetchMatching(filters: Filters, most: number): Promise<Schedule[]> {
  const schedules: Schedule[] = [];
  while (schedules.length < most) {
    const { results } = await fetchOverview(filters, schedules.length, ROWS_AT_A_TIME);
    schedules.push(...results.map(({ schedule }) => schedule));
    if (results.length < ROWS_AT_A_TIME) break;
  }
  return schedules;
}
