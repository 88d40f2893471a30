/** One pass's report, followed closely for as long as the pass runs. */

import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { answer, api } from '../../api/client.js';
import type { PassReport } from '../../api/types.js';
import { paths } from '../../shell/paths.js';

export function pathOfPass(id: string): string {
  return `${paths.retention}/passes?${new URLSearchParams({ pass: id })}`;
}

export function usePass(id: string): UseQueryResult<PassReport> {
  return useQuery({
    queryKey: ['pass', id],
    queryFn: () => answer(api.GET('/api/retention/runs/{id}', { params: { path: { id } } })),
    refetchInterval: ({ state }) => state.data?.state === 'RUNNING' && 700,
  });
}

export function stopPass(id: string): Promise<PassReport> {
  return answer(api.POST('/api/retention/runs/{id}/stop', { params: { path: { id } } }));
}
