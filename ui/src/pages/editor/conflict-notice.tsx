/** Says that a save was refused because someone else saved first, and shows what they changed. */

import { Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { ScheduleWithTags } from '../../api/types.js';
import { Notice } from '../../components/notice.js';
import { DifferenceTable } from '../changes/difference-table.js';
import { contentOf, differences } from '../changes/differences.js';
import { fetchChanges } from '../changes/lookups.js';
import { whoOf } from '../changes/schedule-changes.js';

export interface Conflict {
  seen: ScheduleWithTags;
  seenRevision: number;
  /** Undefined if it was deleted. */
  current: ScheduleWithTags | undefined;
}

const MOST_AUTHORS = 10;

export function ConflictNotice({ conflict, zone }: { conflict: Conflict; zone: string }): ReactNode {
  const { seen, seenRevision, current } = conflict;
  const log = useQuery({
    queryKey: ['conflict', seen.name, seenRevision],
    queryFn: () => fetchChanges(seen.name, MOST_AUTHORS),
    refetchInterval: false,
  });
  const since = log.data?.results.filter(({ revision = 0 }) => revision > seenRevision) ?? [];
  const who = [...new Set(since.map(whoOf))].join(' and ');
  return (
    <Notice tone="bad" title="Not saved">
      This schedule was {current ? 'changed' : 'deleted'} {who} while you were editing it.
      {current && <DifferenceTable differences={differences(contentOf(seen), contentOf(current))} zone={zone} />}
      <Text mt={6}>
        {current
          ? 'The form now has both their changes and yours. Where you both changed a field, it has your value. Check it, and save again.'
          : 'What you typed is still here. Saving again creates the schedule again.'}
      </Text>
    </Notice>
  );
}
