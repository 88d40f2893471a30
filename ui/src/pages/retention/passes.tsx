/** The cleaner's passes, newest first, under the report of the chosen one. */

import { Anchor, Stack } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { answer, api } from '../../api/client.js';
import type { PassReport } from '../../api/types.js';
import { type Column, DataTable } from '../../components/data-table.js';
import { Empty } from '../../components/empty.js';
import { Loaded } from '../../components/loaded.js';
import { OpenPager } from '../../components/pager.js';
import { Panel } from '../../components/panel.js';
import { Status, verdictOf } from '../../components/status.js';
import { Time } from '../../components/times.js';
import { useQueryString } from '../../components/use-query-string.js';
import { formatDuration, formatNumber } from '../../time/format.js';
import { pathOfPass, usePass } from './pass-query.js';
import { goneIn, PassPanel } from './pass-report.js';

const PAGE_SIZE = 20;

const COLUMNS: Column<PassReport>[] = [
  {
    title: 'Started',
    cell: ({ id, startTime }) => (
      <Anchor component={Link} to={pathOfPass(id)}>
        <Time at={startTime} />
      </Anchor>
    ),
  },
  { title: 'Kind', cell: ({ dryRun }) => (dryRun ? 'Dry run' : 'Real') },
  { title: 'State', cell: ({ state }) => <Status {...verdictOf(state)} /> },
  { title: 'Started by', cell: ({ trigger, actor }) => (trigger === 'cron' ? 'Its cron' : actor || 'A request') },
  { title: 'Deleted', kind: 'number', cell: (pass) => `${pass.dryRun ? 'would be ' : ''}${goneIn(pass.dryRun, pass)}` },
  { title: 'Kept', kind: 'number', cell: ({ kept }) => formatNumber(kept) },
  { title: 'Failed', kind: 'number', cell: ({ failed }) => formatNumber(failed) },
  { title: 'Took', kind: 'number', cell: ({ startTime, endTime }) => endTime && formatDuration(endTime - startTime) },
];

function ChosenPass({ id }: { id: string }): ReactNode {
  return <Loaded query={usePass(id)}>{(pass) => <PassPanel title="Report" pass={pass} />}</Loaded>;
}

export function Passes(): ReactNode {
  const { page, get } = useQueryString();
  const query = { start: (page - 1) * PAGE_SIZE, size: PAGE_SIZE + 1 };
  const passes = useQuery({
    queryKey: ['passes', query],
    queryFn: () => answer(api.GET('/api/retention/runs', { params: { query } })),
    placeholderData: keepPreviousData,
  });
  const chosen = get('pass');
  return (
    <Stack gap="md">
      {chosen && <ChosenPass id={chosen} />}
      <Panel title="Passes" flush>
        <Loaded query={passes}>
          {(rows) =>
            rows.length === 0 ? (
              <Empty icon={FlaskConical} title="No pass yet">
                Begin with a dry run. It counts what would go, and deletes nothing.
              </Empty>
            ) : (
              <DataTable
                label="Passes"
                columns={COLUMNS}
                rows={rows.slice(0, PAGE_SIZE)}
                keyOf={(row) => row.id}
                wide
              />
            )
          }
        </Loaded>
        <OpenPager hasMore={(passes.data?.length ?? 0) > PAGE_SIZE} />
      </Panel>
    </Stack>
  );
}
