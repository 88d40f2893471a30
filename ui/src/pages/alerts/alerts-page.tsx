/** Open and past alerts, and the channels that they are sent to. */

import { Group, SegmentedControl, Select } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { BellOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { answer, api } from '../../api/client.js';
import { Empty } from '../../components/empty.js';
import { Loaded } from '../../components/loaded.js';
import { filterLook } from '../../components/open-filter.js';
import { Page } from '../../components/page.js';
import { CursorPager } from '../../components/pager.js';
import { Panel } from '../../components/panel.js';
import { SearchField } from '../../components/search-field.js';
import { useQueryString } from '../../components/use-query-string.js';
import { ALERT_WORDS, AlertTable, isAlertType } from './alert-table.js';
import { Channels } from './channels.js';

const PAGE_SIZE = 50;

export function AlertsPage(): ReactNode {
  const { get, set } = useQueryString();
  const state = get('state') === 'closed' ? ('closed' as const) : ('open' as const);
  const type = [get('type')].find(isAlertType);
  const schedule = get('schedule');
  const query = { state, type, schedule, after: Number(get('after')) || undefined, size: PAGE_SIZE };
  const alerts = useQuery({
    queryKey: ['alerts', query],
    queryFn: () => answer(api.GET('/api/alerts', { params: { query } })),
    placeholderData: keepPreviousData,
  });
  const none = type || schedule ? 'No alert matches' : `No ${state === 'open' ? 'open' : 'past'} alerts`;
  return (
    <Page title="Alerts" description="An alert stays open until its schedule succeeds again.">
      <Group gap="xs">
        <SegmentedControl
          aria-label="State"
          data={[
            { value: 'open', label: 'Open' },
            { value: 'closed', label: 'Past' },
          ]}
          value={state}
          onChange={(chosen) => set({ state: chosen === 'open' ? undefined : chosen })}
        />
        <SearchField label="Full name of a schedule" value={schedule} onChange={(name) => set({ schedule: name })} />
        <Select
          {...filterLook}
          aria-label="Type"
          placeholder="Type"
          data={Object.entries(ALERT_WORDS).map(([value, { label }]) => ({ value, label }))}
          value={type ?? null}
          onChange={(chosen) => set({ type: chosen })}
        />
      </Group>
      <Panel flush>
        <Loaded query={alerts}>
          {({ results, next }) => (
            <>
              {results.length > 0 ? <AlertTable alerts={results} /> : <Empty icon={BellOff} title={none} />}
              <CursorPager next={next?.toString()} />
            </>
          )}
        </Loaded>
      </Panel>
      <Channels />
    </Page>
  );
}
