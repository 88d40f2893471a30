/** The schedules that wait for a given one. */

import { Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { answer, api } from '../../api/client.js';
import { SLOW } from '../../api/query-client.js';
import { ScheduleLink } from '../../components/schedule-link.js';
import { formatNumber } from '../../time/format.js';

const NAMED = 20;

export interface Dependents {
  total: number;
  names: string[];
}

/** Undefined while there are none, or they are not known yet. */
export function useDependents(name: string): Dependents | undefined {
  const query = { dependsOn: name, summary: true, size: NAMED };
  const { data } = useQuery({
    queryKey: ['dependents', name],
    queryFn: () => answer(api.GET('/api/scheduler/schedules/search', { params: { query } })),
    refetchInterval: SLOW,
  });
  return data?.totalHits ? { total: data.totalHits, names: data.results.map((schedule) => schedule.name) } : undefined;
}

export function DependentLinks({ total, names }: Dependents): ReactNode {
  return (
    <>
      {names.map((name) => (
        <div key={name}>
          <ScheduleLink name={name} underline="always" />
        </div>
      ))}
      {total > names.length && <Text>and {formatNumber(total - names.length)} more</Text>}
    </>
  );
}
