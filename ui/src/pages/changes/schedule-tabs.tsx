/** Puts a schedule's change log beside its runs, as a second tab. The chosen tab is in the address. */

import { Stack, Tabs } from '@mantine/core';
import type { ReactNode } from 'react';
import { useQueryString } from '../../components/use-query-string.js';
import { ScheduleChanges } from './schedule-changes.js';

export function ScheduleTabs({ name, zone, children }: { name: string; zone: string; children: ReactNode }): ReactNode {
  const { get, set } = useQueryString();
  const tab = get('tab') === 'changes' ? 'changes' : 'runs';
  return (
    <Tabs value={tab} onChange={(chosen) => set({ tab: chosen === 'changes' ? chosen : undefined })}>
      <Tabs.List mb="md">
        <Tabs.Tab value="runs">Runs</Tabs.Tab>
        <Tabs.Tab value="changes">Changes</Tabs.Tab>
      </Tabs.List>
      <Tabs.Panel value={tab}>
        {tab === 'changes' ? <ScheduleChanges name={name} zone={zone} /> : <Stack gap="md">{children}</Stack>}
      </Tabs.Panel>
    </Tabs>
  );
}
