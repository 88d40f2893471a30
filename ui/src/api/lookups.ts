/** The questions that several pages ask. */

import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { answer, api } from './client.js';
import { SLOW } from './query-client.js';
import type { AlertChannel, Calendar, Preview, Tag, Timing, WorkflowDef } from './types.js';

export function fetchPreview(
  body: Timing,
  query: { count: number; after?: number; schedule?: string },
): Promise<Preview> {
  return answer(api.POST('/api/scheduler/preview', { body, params: { query } }));
}

export function useCalendars(): UseQueryResult<Calendar[]> {
  return useQuery({
    queryKey: ['calendars'],
    queryFn: () => answer(api.GET('/api/scheduler/calendars', { params: { query: { withRevision: true } } })),
  });
}

export function useKnownTags(): Tag[] {
  const queryFn = (): Promise<Tag[]> => answer(api.GET('/api/scheduler/tags'));
  return useQuery({ queryKey: ['tags'], queryFn, refetchInterval: SLOW }).data ?? [];
}

export function useWorkflowDefinitions(refetchInterval: number | false = false): UseQueryResult<WorkflowDef[]> {
  const queryFn = (): Promise<WorkflowDef[]> => answer(api.GET('/api/metadata/workflow'));
  return useQuery({ queryKey: ['workflow-definitions'], queryFn, refetchInterval, staleTime: SLOW });
}

/** Undefined until they are known. */
export function useWorkflowNames(): string[] | undefined {
  const { data } = useWorkflowDefinitions();
  return useMemo(() => data && [...new Set(data.map(({ name }) => name))].sort(), [data]);
}

export function useAlertChannels(): UseQueryResult<AlertChannel[]> {
  return useQuery({ queryKey: ['alert-channels'], queryFn: () => answer(api.GET('/api/alerts/channels')) });
}
