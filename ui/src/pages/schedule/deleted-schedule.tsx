/** The page of a name that no schedule has. A schedule that was deleted still shows its history. */

import type { ReactNode } from 'react';
import { useRuns } from '../../api/runs.js';
import { Loaded } from '../../components/loaded.js';
import { Page } from '../../components/page.js';
import { Status } from '../../components/status.js';
import { NotFoundPage } from '../../shell/dead-ends.js';
import { paths } from '../../shell/paths.js';
import { shownZone } from '../../time/zones.js';
import { History } from './history.js';

export function DeletedSchedule({ name }: { name: string }): ReactNode {
  return (
    <Loaded query={useRuns({ schedule: name, size: 1 })}>
      {({ results: [latest] }) =>
        latest ? (
          <Page
            title={name}
            parent={{ label: 'Schedules', to: paths.schedules }}
            status={<Status label="Deleted" tone="quiet" />}
            description="This schedule was deleted. Its run history is kept until it is pruned."
          >
            <History name={name} zone={shownZone(latest.zoneId)} />
          </Page>
        ) : (
          <NotFoundPage>There is no schedule named “{name}”.</NotFoundPage>
        )
      }
    </Loaded>
  );
}
