/** Workflows that nothing may delete until their holds are released. */

import { Button, Code, Group, Stack } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Lock, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { answer, api } from '../../api/client.js';
import { Allowed } from '../../api/permissions.js';
import type { Hold } from '../../api/types.js';
import { type Column, DataTable } from '../../components/data-table.js';
import { Empty } from '../../components/empty.js';
import { Loaded } from '../../components/loaded.js';
import { OpenPager } from '../../components/pager.js';
import { Panel } from '../../components/panel.js';
import { RunLink } from '../../components/run-link.js';
import { Time, ZonedTime } from '../../components/times.js';
import { useQueryString } from '../../components/use-query-string.js';
import { countOf } from '../../time/format.js';
import { HoldDialog, type LegalHold, ReleaseDialog } from './hold-dialogs.js';

const PAGE_SIZE = 50;

/** A hold with a name, or one that the API placed on a single run. */
type Row = LegalHold | Hold;

function Conditions({ hold }: { hold: LegalHold }): ReactNode {
  const { workflowIds = [], correlationId, workflow, schedule, from, to } = hold;
  const texts = { 'Correlation id': correlationId, Workflows: workflow, Schedule: schedule };
  return (
    <Stack gap={2}>
      {workflowIds.slice(0, 3).map((id) => (
        <RunLink key={id} id={id} short />
      ))}
      {workflowIds.length > 3 && <div>and {countOf(workflowIds.length - 3, 'more run')}</div>}
      {Object.entries(texts).map(
        ([label, text]) =>
          text !== undefined && (
            <div key={label}>
              {label} <Code>{text}</Code>
            </div>
          ),
      )}
      {from !== undefined && (
        <div>
          From <ZonedTime at={from} />
        </div>
      )}
      {to !== undefined && (
        <div>
          Until <ZonedTime at={to} />
        </div>
      )}
    </Stack>
  );
}

/** Both kinds are paged side by side, so a page has up to twice `PAGE_SIZE` rows. */
async function fetchPage(page: number): Promise<{ rows: Row[]; hasMore: boolean }> {
  const params = { query: { start: (page - 1) * PAGE_SIZE, size: PAGE_SIZE + 1 } };
  const lists: Row[][] = await Promise.all([
    answer(api.GET('/api/retention/legal-holds', { params })),
    answer(api.GET('/api/retention/holds', { params })),
  ]);
  return {
    rows: lists.flatMap((list) => list.slice(0, PAGE_SIZE)),
    hasMore: lists.some((list) => list.length > PAGE_SIZE),
  };
}

export function Holds(): ReactNode {
  const { page } = useQueryString();
  const [editing, setEditing] = useState<{ hold?: LegalHold }>();
  const [releasing, setReleasing] = useState<Row>();
  const holds = useQuery({
    queryKey: ['holds', page],
    queryFn: () => fetchPage(page),
    placeholderData: keepPreviousData,
  });
  const actionsOf = (hold: Row): ReactNode => (
    <Group gap="xs" justify="flex-end" wrap="nowrap">
      {'name' in hold && (
        <Allowed to="operate">
          <Button variant="default" size="xs" onClick={() => setEditing({ hold })}>
            Edit
          </Button>
        </Allowed>
      )}
      <Allowed to="admin">
        <Button variant="default" size="xs" onClick={() => setReleasing(hold)}>
          Release
        </Button>
      </Allowed>
    </Group>
  );
  const columns: Column<Row>[] = [
    { title: 'Hold', cell: (hold) => ('name' in hold ? hold.name : `One run of ${hold.workflowName}`) },
    {
      title: 'Keeps',
      cell: (hold) => ('name' in hold ? <Conditions hold={hold} /> : <RunLink id={hold.workflowId} short />),
    },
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
    { title: 'Actions', kind: 'actions', cell: actionsOf },
  ];
  const add = (
    <Allowed to="operate">
      <Button variant="default" size="xs" leftSection={<Plus size={14} />} onClick={() => setEditing({})}>
        Place a hold
      </Button>
    </Allowed>
  );
  return (
    <Panel
      title="Holds"
      description="A workflow and its family stay at any age until every hold on them is released."
      actions={add}
      flush
    >
      <Loaded query={holds}>
        {({ rows }) =>
          rows.length === 0 ? (
            <Empty icon={Lock} title="Nothing is on hold">
              Hold the runs that a dispute, an audit or an incident review still needs.
            </Empty>
          ) : (
            <DataTable
              label="Holds"
              columns={columns}
              rows={rows}
              keyOf={(row) => ('name' in row ? `name ${row.name}` : row.workflowId)}
              wide
            />
          )
        }
      </Loaded>
      <OpenPager hasMore={holds.data?.hasMore ?? false} />
      {editing && <HoldDialog {...editing} onClose={() => setEditing(undefined)} />}
      {releasing && <ReleaseDialog hold={releasing} onClose={() => setReleasing(undefined)} />}
    </Panel>
  );
}
