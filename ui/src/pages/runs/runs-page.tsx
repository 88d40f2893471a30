/** Runs across all schedules, and all workflows. */

import { Tabs } from '@mantine/core';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { Page } from '../../components/page.js';
import { useQueryString } from '../../components/use-query-string.js';
import { paths } from '../../shell/paths.js';
import { VIEWER_ZONE } from '../../time/zones.js';
import { AllWorkflows } from './all-workflows.js';
import { ScheduledRuns } from './scheduled-runs.js';

export function RunsPage(): ReactNode {
  const navigate = useNavigate();
  const tab = useQueryString().get('tab') === 'workflows' ? 'workflows' : 'scheduled';
  return (
    <Page title="Runs" description={`Newest first. Times are in ${VIEWER_ZONE}.`}>
      <Tabs
        value={tab}
        onChange={(chosen) => navigate(chosen === 'workflows' ? `${paths.runs}?tab=workflows` : paths.runs)}
      >
        <Tabs.List mb="md">
          <Tabs.Tab value="scheduled">Scheduled runs</Tabs.Tab>
          <Tabs.Tab value="workflows">All workflows</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value={tab}>{tab === 'workflows' ? <AllWorkflows /> : <ScheduledRuns />}</Tabs.Panel>
      </Tabs>
    </Page>
  );
}
