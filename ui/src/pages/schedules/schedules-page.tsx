/** All schedules. The server filters and pages them, so the page costs the same however many there are. */

import { Button, Text } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { CalendarClock, Plus, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Allowed } from '../../api/permissions.js';
import { Empty } from '../../components/empty.js';
import { Loaded } from '../../components/loaded.js';
import { Page } from '../../components/page.js';
import { Pager } from '../../components/pager.js';
import { Panel } from '../../components/panel.js';
import { useQueryString } from '../../components/use-query-string.js';
import { paths } from '../../shell/paths.js';
import { formatNumber } from '../../time/format.js';
import { Attention } from './attention.js';
import { BulkActions } from './bulk-actions.js';
import { FilterBar } from './filter-bar.js';
import { fetchOverview, useFilters } from './overview-query.js';
import { ScheduleTable } from './schedule-table.js';
import { useSelection } from './selection.js';

const PAGE_SIZE = 50;

export function SchedulesPage(): ReactNode {
  const filters = useFilters();
  const { page } = useQueryString();
  const selection = useSelection(JSON.stringify(filters));
  const overview = useQuery({
    queryKey: ['overview', filters, page],
    queryFn: () => fetchOverview(filters, (page - 1) * PAGE_SIZE, PAGE_SIZE),
    placeholderData: keepPreviousData,
  });
  const total = overview.data?.totalHits;
  const isFirstVisit = total === 0 && !overview.isPlaceholderData && !Object.values(filters).some(Boolean);
  const create = (
    <Allowed to="admin">
      <Button component={Link} to={paths.newSchedule} leftSection={<Plus size={15} />}>
        {isFirstVisit ? 'Create your first schedule' : 'New schedule'}
      </Button>
    </Allowed>
  );

  if (isFirstVisit) {
    return (
      <Page title="Schedules">
        <Panel>
          <Empty icon={CalendarClock} title="No schedules yet" action={create}>
            A schedule starts a workflow whenever its cron says so, and keeps a record of every slot.
          </Empty>
        </Panel>
      </Page>
    );
  }
  const count = (
    <Text c="dimmed" size="md">
      {total !== undefined && formatNumber(total)}
    </Text>
  );
  return (
    <Page title="Schedules" status={count} actions={create}>
      <Attention />
      <Panel flush>
        <FilterBar filters={filters} />
        <Loaded query={overview}>
          {({ results, totalHits }) => (
            <>
              {totalHits === 0 ? (
                <NoMatch />
              ) : (
                <ScheduleTable rows={results} selection={selection} isOutdated={overview.isPlaceholderData} />
              )}
              <Pager total={totalHits} size={PAGE_SIZE} />
            </>
          )}
        </Loaded>
      </Panel>
      <BulkActions selection={selection} filters={filters} total={total ?? 0} />
    </Page>
  );
}

function NoMatch(): ReactNode {
  const clear = (
    <Button component={Link} to={paths.schedules} variant="default">
      Clear the filters
    </Button>
  );
  return <Empty icon={SearchX} title="No schedule matches" action={clear} />;
}
