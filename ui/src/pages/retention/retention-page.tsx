/** The cleaner: what would go, what must stay, and what went. */

import { Tabs } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useNavigate, useParams } from 'react-router';
import { answer, api } from '../../api/client.js';
import { useMay } from '../../api/permissions.js';
import { Loaded } from '../../components/loaded.js';
import { Notice } from '../../components/notice.js';
import { Page } from '../../components/page.js';
import { Status } from '../../components/status.js';
import { NotFoundPage } from '../../shell/dead-ends.js';
import { paths } from '../../shell/paths.js';
import { Audit } from './audit.js';
import { Erasure } from './erasure.js';
import { Holds } from './holds.js';
import { Overview } from './overview.js';
import { PassActions } from './pass-actions.js';
import { Passes } from './passes.js';
import { Rules } from './rules.js';

const TABS = {
  overview: 'Overview',
  rules: 'Rules',
  holds: 'Holds',
  passes: 'Passes',
  audit: 'Audit',
  erasure: 'Erasure',
};

export function RetentionPage(): ReactNode {
  const { tab = 'overview' } = useParams();
  const navigate = useNavigate();
  const status = useQuery({ queryKey: ['retention'], queryFn: () => answer(api.GET('/api/retention')) });
  const isAdmin = useMay('admin');
  const isOn = status.data?.settings.enabled;
  if (!Object.hasOwn(TABS, tab)) return <NotFoundPage />;
  return (
    <Page
      title="Retention"
      description="Finished workflows are deleted once they are old enough, and every deletion is recorded."
      status={status.data && <Status tone={isOn ? 'good' : 'quiet'} label={isOn ? 'Cleaner on' : 'Cleaner off'} />}
      actions={isAdmin && status.data && <PassActions status={status.data} />}
    >
      <Tabs value={tab} onChange={(chosen) => navigate(`${paths.retention}/${chosen}`)}>
        <Tabs.List mb="md">
          {Object.entries(TABS).map(([value, label]) => (
            <Tabs.Tab key={value} value={value} px="sm">
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={tab}>
          {tab === 'overview' && <Loaded query={status}>{(data) => <Overview status={data} />}</Loaded>}
          {tab === 'rules' && <Loaded query={status}>{(data) => <Rules status={data} />}</Loaded>}
          {tab === 'holds' && <Holds />}
          {tab === 'passes' && <Passes />}
          {tab === 'audit' && <Audit />}
          {tab === 'erasure' &&
            (isAdmin ? <Erasure /> : <Notice tone="quiet">Erasing workflows needs the admin role.</Notice>)}
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
