/** Workflows that nothing may delete until their hold is released. */

import { Button, Text, TextInput } from '@mantine/core';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { Lock, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { problemAt } from '../../api/api-error.js';
import { answer, api } from '../../api/client.js';
import type { Hold } from '../../api/types.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { type Column, DataTable } from '../../components/data-table.js';
import { Empty } from '../../components/empty.js';
import { Loaded } from '../../components/loaded.js';
import { OpenPager } from '../../components/pager.js';
import { Panel } from '../../components/panel.js';
import { RunLink } from '../../components/run-link.js';
import { Time } from '../../components/times.js';
import { useQueryString } from '../../components/use-query-string.js';

const PAGE_SIZE = 50;

export function Holds(): ReactNode {
  const { page } = useQueryString();
  const [isAdding, setAdding] = useState(false);
  const [releasing, setReleasing] = useState<Hold>();
  const query = { start: (page - 1) * PAGE_SIZE, size: PAGE_SIZE + 1 };
  const holds = useQuery({
    queryKey: ['holds', query],
    queryFn: () => answer(api.GET('/api/retention/holds', { params: { query } })),
    placeholderData: keepPreviousData,
  });
  const columns: Column<Hold>[] = [
    { title: 'Workflow', cell: (hold) => hold.workflowName },
    { title: 'Run', cell: (hold) => <RunLink id={hold.workflowId} short /> },
    { title: 'Reason', cell: (hold) => hold.reason },
    {
      title: 'Since',
      cell: (hold) => (
        <>
          <Time at={hold.createTime} />
          {hold.createdBy && `, by ${hold.createdBy}`}
        </>
      ),
    },
    {
      title: 'Actions',
      kind: 'actions',
      cell: (hold) => (
        <Button variant="default" size="xs" onClick={() => setReleasing(hold)}>
          Release
        </Button>
      ),
    },
  ];
  const add = (
    <Button variant="default" size="xs" leftSection={<Plus size={14} />} onClick={() => setAdding(true)}>
      Place a hold
    </Button>
  );
  return (
    <Panel title="Holds" description="A held workflow stays at any age, and so does its family." actions={add} flush>
      <Loaded query={holds}>
        {(rows) =>
          rows.length === 0 ? (
            <Empty icon={Lock} title="Nothing is on hold">
              Hold a workflow that an audit or an incident review still needs.
            </Empty>
          ) : (
            <DataTable
              label="Holds"
              columns={columns}
              rows={rows.slice(0, PAGE_SIZE)}
              keyOf={(row) => row.workflowId}
              wide
            />
          )
        }
      </Loaded>
      <OpenPager hasMore={(holds.data?.length ?? 0) > PAGE_SIZE} />
      {isAdding && <HoldDialog onClose={() => setAdding(false)} />}
      {releasing && <ReleaseDialog hold={releasing} onClose={() => setReleasing(undefined)} />}
    </Panel>
  );
}

function HoldDialog({ onClose }: { onClose(): void }): ReactNode {
  const [id, setId] = useState('');
  const [reason, setReason] = useState('');
  const request = { params: { path: { workflowId: id.trim() } }, body: { reason: reason || undefined } };
  const hold = useMutation({ mutationFn: () => answer(api.PUT('/api/retention/holds/{workflowId}', request)) });
  return (
    <ActionDialog
      title="Place a hold"
      confirm="Hold"
      action={hold}
      disabled={!id.trim()}
      fields={['reason']}
      onClose={onClose}
    >
      <TextInput label="Workflow id" data-autofocus value={id} onChange={(event) => setId(event.target.value)} />
      <TextInput
        label="Reason"
        value={reason}
        error={problemAt(hold.error, 'reason')}
        onChange={(event) => setReason(event.target.value)}
      />
    </ActionDialog>
  );
}

function ReleaseDialog({ hold, onClose }: { hold: Hold; onClose(): void }): ReactNode {
  const params = { path: { workflowId: hold.workflowId } };
  const release = useMutation({
    mutationFn: () => answer(api.DELETE('/api/retention/holds/{workflowId}', { params })),
  });
  return (
    <ActionDialog title="Release this hold?" confirm="Release" destructive action={release} onClose={onClose}>
      <Text>
        The run {hold.workflowId} of <b>{hold.workflowName}</b> and its family go in the next pass, if they have
        expired.
      </Text>
      {hold.reason && <Text c="dimmed">Held for: {hold.reason}</Text>}
    </ActionDialog>
  );
}
