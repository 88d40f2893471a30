/** Every deletion: what, when, by whom or under which rule, and where its copy is. */

import { Button, Group, Select, Text } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ScrollText, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { answer, api } from '../../api/client.js';
import { SLOW } from '../../api/query-client.js';
import type { AuditEntry } from '../../api/types.js';
import { CopyButton } from '../../components/copy-button.js';
import { type Column, DataTable } from '../../components/data-table.js';
import { Empty } from '../../components/empty.js';
import { Loaded } from '../../components/loaded.js';
import { Pager } from '../../components/pager.js';
import { Panel } from '../../components/panel.js';
import { RunLink } from '../../components/run-link.js';
import { SearchField } from '../../components/search-field.js';
import { Status, verdictOf } from '../../components/status.js';
import { Time } from '../../components/times.js';
import { useQueryString } from '../../components/use-query-string.js';

const PAGE_SIZE = 50;
const DELETERS = [
  { value: 'cleaner', label: 'The cleaner' },
  { value: 'request', label: 'A request' },
  { value: 'erasure', label: 'An erasure' },
] as const;

function withNote(main: ReactNode, note: string | undefined): ReactNode {
  return (
    <>
      {main}
      <Text size="xs" c="dimmed">
        {note}
      </Text>
    </>
  );
}

function deleterOf({ by, actor, address }: AuditEntry): string {
  const who = [actor, address].filter(Boolean).join(', ');
  return `${DELETERS.find(({ value }) => value === by)?.label}${who && ` (${who})`}`;
}

function workflowOf({ workflowName, workflowId, archive, correlationId, schedule }: AuditEntry): ReactNode {
  const origin = [schedule && `Schedule ${schedule}`, correlationId && `Correlation id ${correlationId}`].filter(
    Boolean,
  );
  const id = archive ? (
    <RunLink id={workflowId} />
  ) : (
    <Text span ff="monospace" fz="xs">
      {workflowId}
    </Text>
  );
  return withNote(
    <>
      {workflowName}
      <div>
        {id} <CopyButton text={workflowId} label="Copy the id" />
      </div>
    </>,
    origin.join(' · '),
  );
}

const COLUMNS: Column<AuditEntry>[] = [
  { title: 'Deleted', cell: ({ deletedAt }) => <Time at={deletedAt} /> },
  { title: 'Workflow', cell: workflowOf },
  { title: 'Status', cell: ({ status }) => <Status {...verdictOf(status)} /> },
  { title: 'Ended', cell: ({ endTime }) => <Time at={endTime} /> },
  { title: 'By', cell: (entry) => withNote(deleterOf(entry), entry.rule ?? entry.reason) },
  {
    title: 'Archive',
    cell: ({ archive, archiveSha256 }) => (
      <Text size="xs" c="dimmed" title={archiveSha256 && `SHA-256 ${archiveSha256}`}>
        {archive ?? 'None'}
      </Text>
    ),
  },
];

export function Audit(): ReactNode {
  const { get, set, page } = useQueryString();
  const filters = {
    workflowId: get('workflowId')?.trim(),
    workflowName: get('workflowName'),
    correlationId: get('correlationId')?.trim(),
    passId: get('passId'),
    by: DELETERS.find(({ value }) => value === get('by'))?.value,
  };
  const query = { ...filters, start: (page - 1) * PAGE_SIZE, size: PAGE_SIZE };
  const audit = useQuery({
    queryKey: ['audit', query],
    queryFn: () => answer(api.GET('/api/retention/audit', { params: { query } })),
    placeholderData: keepPreviousData,
    refetchInterval: SLOW,
  });
  const isFiltered = Object.values(filters).some(Boolean);
  return (
    <Panel flush>
      <Group gap="xs" p="sm">
        <SearchField label="Workflow id" value={get('workflowId')} onChange={(workflowId) => set({ workflowId })} />
        <SearchField
          label="Exact workflow name"
          value={filters.workflowName}
          onChange={(workflowName) => set({ workflowName })}
        />
        <SearchField
          label="Correlation id"
          value={get('correlationId')}
          onChange={(correlationId) => set({ correlationId })}
        />
        <Select
          aria-label="Deleted by"
          placeholder="Deleted by"
          flex="1 1 9rem"
          clearable
          data={DELETERS}
          value={filters.by ?? null}
          onChange={(by) => set({ by })}
        />
        {filters.passId && (
          <Button variant="light" rightSection={<X size={14} />} onClick={() => set({ passId: undefined })}>
            One pass only
          </Button>
        )}
      </Group>
      <Loaded query={audit}>
        {({ results, totalHits }) =>
          totalHits === 0 ? (
            <Empty icon={ScrollText} title={isFiltered ? 'No deletion matches' : 'Nothing has been deleted'} />
          ) : (
            <>
              <DataTable label="Audit trail" columns={COLUMNS} rows={results} keyOf={(row) => row.id} wide />
              <Pager total={totalHits} size={PAGE_SIZE} />
            </>
          )
        }
      </Loaded>
    </Panel>
  );
}
