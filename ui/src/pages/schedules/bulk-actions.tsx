/** The bar that appears when schedules are ticked. */

import { ActionBar, Button, Group, Space, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Allowed } from '../../api/permissions.js';
import { announceFailure } from '../../components/announce.js';
import { formatNumber } from '../../time/format.js';
import { BulkDeleteDialog, BulkPauseDialog, BulkResumeDialog, MAX_BULK_SIZE } from './bulk-dialog.js';
import { type Filters, fetchMatching } from './overview-query.js';
import type { Selection } from './selection.js';

const DIALOGS = { Pause: BulkPauseDialog, Resume: BulkResumeDialog, Delete: BulkDeleteDialog };

interface BulkActionsProps {
  selection: Selection;
  filters: Filters;
  /** How many match the filters. */
  total: number;
}

export function BulkActions({ selection, filters, total }: BulkActionsProps): ReactNode {
  const [verb, setVerb] = useState<keyof typeof DIALOGS>();
  const Dialog = verb && DIALOGS[verb];
  const { size } = selection.names;
  const selectAll = useMutation({
    // It keeps the `selection` of the click, which ignores an answer that comes after the filters have changed.
    mutationFn: async () => selection.replace((await fetchMatching(filters, MAX_BULK_SIZE)).map(({ name }) => name)),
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
          <Allowed to="admin">
            <Button variant="default" size="xs" c="var(--bad-text)" onClick={() => setVerb('Delete')}>
              Delete
            </Button>
          </Allowed>
          <ActionBar.CloseButton aria-label="Clear the selection" />
        </Group>
      </ActionBar>
      {/* Room below the pager, which the bar would otherwise cover. */}
      {size > 0 && <Space h={{ base: 96, sm: 48 }} />}
      {Dialog && <Dialog selection={selection} filters={filters} onClose={() => setVerb(undefined)} />}
    </>
  );
}
