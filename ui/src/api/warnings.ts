/** Asks the server for the warnings about what is being typed. */

import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { answer, api } from './client.js';
import { stringifyJson } from './json.js';
import { SLOW } from './query-client.js';
import type { Warning } from './types.js';

export interface LiveWarnings {
  /** One list for each item. */
  lists: Warning[][];
  /** False while they are about older text, when a correction must not be applied. */
  isCurrent: boolean;
}

export function useWarnings(kind: 'schedules' | 'workflows', items: unknown[]): LiveWarnings {
  const typed = stringifyJson(items);
  const [settled] = useDebouncedValue(typed, 200);
  const { data, isPlaceholderData } = useQuery({
    queryKey: ['warnings', kind, settled],
    queryFn: () => answer(api.POST('/api/scheduler/warnings', { body: { [kind]: items } })),
    enabled: typed === settled && items.length > 0,
    placeholderData: keepPreviousData,
    refetchInterval: SLOW,
    gcTime: 0,
  });
  return { lists: items.length > 0 ? (data?.[kind] ?? []) : [], isCurrent: typed === settled && !isPlaceholderData };
}
