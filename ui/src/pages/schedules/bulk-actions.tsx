/** The bar that appears when schedules are ticked. */

import { ActionBar, Button, Group, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { announceFailure } from '../../components/announce.js';
import { formatNumber } from '../../time/format.js';
import { BulkDialog, type BulkVerb, MAX_BULK_SIZE } from './bulk-dialog.js';
import { type Filters, fetchOverview } from './overview-query.js';
import type { Selection } from './selection.js';

const NAMES_AT_A_TIME = 200;

async function fetchMatchingNames(filters: Filters): Promise<string[]> {
  const names: string[] = [];
  while (names.length < MAX_BULK_SIZE) {
    const { results } = await fetchOverview(filters, names.length, NAMES_AT_A_TIME);
    names.push(...results.map(({ schedule }) => schedule.name));
    if (results.length < NAMES_AT_A_TIME) break;
  }
  return names;
}

interface BulkActionsProps {
  selection: Selection;
  filters: Filters;
  /** How many match the filters. */
  total: number;
}

export function BulkActions({ selection, filters, total }: BulkActionsProps): ReactNode {
  const [verb, setVerb] = useState<BulkVerb>();
  const { size } = selection.names;
  const selectAll = useMutation({
    mutationFn: () => fetchMatchingNames(filters),
    onSuccess: selection.replace,
    onError: announceFailure,
  });
  return (
    <>
      <ActionBar
        opened={size > 0}
        withinPortal={false}
        zIndex={150}
        shadow="lg"
        aria-label="Selected schedules"
        onClose={() => selection.replace([])}
        maw="calc(100vw - 1.5rem)"
        style={{ flexWrap: 'wrap', justifyContent: 'center' }}
      >
        <Text fw={500} className="nowrap">
          {formatNumber(size)} selected
        </Text>
        {size < total && total <= MAX_BULK_SIZE && (
          <Button variant="subtle" size="compact-sm" loading={selectAll.isPending} onClick={() => selectAll.mutate()}>
            Select all {formatNumber(total)}
          </Button>
        )}
        <Group gap="xs" wrap="nowrap">
          <Button variant="default" size="xs" onClick={() => setVerb('Pause')}>
            Pause
          </Button>
          <Button variant="default" size="xs" onClick={() => setVerb('Resume')}>
            Resume
          </Button>
          <Button variant="default" size="xs" c="var(--bad-text)" onClick={() => setVerb('Delete')}>
            Delete
          </Button>
          <ActionBar.CloseButton aria-label="Clear the selection" />
        </Group>
      </ActionBar>
      {verb && <BulkDialog verb={verb} selection={selection} onClose={() => setVerb(undefined)} />}
    </>
  );
}
