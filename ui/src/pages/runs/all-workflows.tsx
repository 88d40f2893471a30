/** Every stored workflow, scheduled or not, from Conductor's search route. */

import { Group, Select } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { answer, api } from '../../api/client.js';
import { useWorkflowNames } from '../../api/lookups.js';
import type { WorkflowSummary } from '../../api/types.js';
import { type Column, DataTable } from '../../components/data-table.js';
import { Empty } from '../../components/empty.js';
import { Loaded } from '../../components/loaded.js';
import { OpenFilter } from '../../components/open-filter.js';
import { OpenPager } from '../../components/pager.js';
import { Panel } from '../../components/panel.js';
import { RunLink } from '../../components/run-link.js';
import { SearchField } from '../../components/search-field.js';
import { inWords, Status, verdictOf } from '../../components/status.js';
import { Time } from '../../components/times.js';
import { useQueryString } from '../../components/use-query-string.js';
import { formatDuration } from '../../time/format.js';

const PAGE_SIZE = 50;
const STATUSES = ['RUNNING', 'PAUSED', 'COMPLETED', 'FAILED', 'TIMED_OUT', 'TERMINATED'];

const COLUMNS: Column<WorkflowSummary>[] = [
  { title: 'Workflow', cell: ({ workflowType }) => workflowType },
  { title: 'Status', cell: ({ status }) => <Status {...verdictOf(status)} /> },
  { title: 'Started', cell: ({ startTime }) => startTime && <Time at={Date.parse(startTime)} /> },
  { title: 'Took', cell: ({ endTime, executionTime }) => endTime && formatDuration(executionTime) },
  { title: 'Correlation id', cell: ({ correlationId }) => correlationId },
  { title: 'Run', cell: ({ workflowId }) => <RunLink id={workflowId} short /> },
];

/** Conductor's query language has no escapes, so a value is put in the kind of quotes that it does not contain. */
function clauseOf(field: string, value: string | undefined): string[] {
  if (value === undefined) return [];
  if (value.includes('"') && value.includes("'"))
    throw new Error('The search cannot take a value with both kinds of quotes.');
  return [value.includes('"') ? `${field}='${value}'` : `${field}="${value}"`];
}

export function AllWorkflows(): ReactNode {
  const { get, set, page } = useQueryString();
  const filters = { workflowType: get('workflowName'), status: get('status'), correlationId: get('correlationId') };
  const workflows = useQuery({
    queryKey: ['workflow-search', filters, page],
    queryFn: () => {
      const clauses = Object.entries(filters).flatMap(([field, value]) => clauseOf(field, value));
      const paging = { sort: 'startTime:DESC', start: (page - 1) * PAGE_SIZE, size: PAGE_SIZE };
      const query = { query: clauses.join(' AND ') || undefined, ...paging, payloads: false };
      return answer(api.GET('/api/workflow/search', { params: { query } }));
    },
    placeholderData: keepPreviousData,
  });
  return (
    <Panel flush>
      <Group gap="xs" p="sm" role="search">
        <SearchField
          label="Correlation id"
          value={filters.correlationId}
          onChange={(correlationId) => set({ correlationId })}
        />
        <OpenFilter
          label="Workflow"
          known={useWorkflowNames() ?? []}
          value={filters.workflowType}
          onChange={(workflowName) => set({ workflowName })}
        />
        <Select
          aria-label="Status"
          placeholder="Status"
          flex="1 1 6rem"
          clearable
          data={STATUSES.map((value) => ({ value, label: inWords(value) }))}
          value={filters.status ?? null}
          onChange={(status) => set({ status })}
        />
      </Group>
      <Loaded query={workflows}>
        {({ results, totalHits }) => (
          <>
            {results.length === 0 ? (
              <Empty icon={SearchX} title="No workflow found" />
            ) : (
              <DataTable
                label="Workflows"
                columns={COLUMNS}
                rows={results}
                keyOf={({ workflowId }) => workflowId}
                wide
              />
            )}
            <OpenPager hasMore={results.length === PAGE_SIZE && totalHits > page * PAGE_SIZE} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
