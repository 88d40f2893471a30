/** The page of a name that no schedule has. A schedule that was deleted still shows its history and changes. */

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { SLOW } from '../../api/query-client.js';
import { useRuns } from '../../api/runs.js';
import { Loaded } from '../../components/loaded.js';
import { Page } from '../../components/page.js';
import { Status } from '../../components/status.js';
import { NotFoundPage } from '../../shell/dead-ends.js';
import { paths } from '../../shell/paths.js';
import { shownZone } from '../../time/zones.js';
import { fetchChanges } from '../changes/lookups.js';
import { ScheduleTabs } from '../changes/schedule-tabs.js';
import { History } from './history.js';

export function DeletedSchedule({ name }: { name: string }): ReactNode {
  const runs = useRuns({ schedule: name, size: 1 });
  const changes = useQuery({
    queryKey: ['last-change', name],
    queryFn: () => fetchChanges(name, 1),
    refetchInterval: SLOW,
  });
  const page = (zone: string): ReactNode => (
    <Page
      title={name}
      parent={{ label: 'Schedules', to: paths.schedules }}
      status={<Status label="Deleted" tone="quiet" />}
      description="This schedule was deleted. Its run history is kept until it is pruned. You can restore it from Changes."
    >
      <ScheduleTabs name={name} zone={zone}>
        <History name={name} zone={zone} />
      </ScheduleTabs>
    </Page>
  );
  const missing = <NotFoundPage>There is no schedule named “{name}”.</NotFoundPage>;
  return (
    <Loaded query={runs}>
      {({ results: [latest] }) =>
        latest ? (
          page(shownZone(latest.zoneId))
        ) : (
          <Loaded query={changes}>
            {({ results }) => (results.length > 0 ? page(shownZone(undefined)) : missing)}
          </Loaded>
        )
      }
    </Loaded>
  );
}
