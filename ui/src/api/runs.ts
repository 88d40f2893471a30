/** Reads the run history. */

import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { answer, api } from './client.js';
import type { paths } from './schema.js';
import type { RunPage } from './types.js';

export type RunsQuery = NonNullable<paths['/api/scheduler/runs']['get']['parameters']['query']>;

export function useRuns(query: RunsQuery): UseQueryResult<RunPage> {
  return useQuery({
    queryKey: ['runs', query],
    queryFn: () => answer(api.GET('/api/scheduler/runs', { params: { query } })),
    placeholderData: keepPreviousData,
  });
}
