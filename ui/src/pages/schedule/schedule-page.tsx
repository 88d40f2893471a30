/** One schedule: what it is, what it did, and what it will do. */

import { Group, Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { answer, api } from '../../api/client.js';
import { fetchPreview } from '../../api/lookups.js';
import { SLOW } from '../../api/query-client.js';
import type { Revised } from '../../api/revisions.js';
import type { Schedule, ScheduleWithTags } from '../../api/types.js';
import { Loaded } from '../../components/loaded.js';
import { NextRuns } from '../../components/next-runs.js';
import { Notice } from '../../components/notice.js';
import { Columns, Page } from '../../components/page.js';
import { Panel } from '../../components/panel.js';
import { Status } from '../../components/status.js';
import { TagLinks } from '../../components/tag-links.js';
import { Countdown } from '../../components/times.js';
import { cronsOf, pauseInWords, STATES, stateOf } from '../../schedule-words/state.js';
import { paths, useNameInPath } from '../../shell/paths.js';
import { shownZone } from '../../time/zones.js';
import { fetchExisting } from '../changes/lookups.js';
import { ManagedMark } from '../changes/managed.js';
import { ScheduleTabs } from '../changes/schedule-tabs.js';
import { Backfills } from './backfills.js';
import { DeletedSchedule } from './deleted-schedule.js';
import { History } from './history.js';
import { ScheduleActions } from './schedule-actions.js';
import { Settings } from './settings.js';

export function SchedulePage(): ReactNode {
  const name = useNameInPath();
  const query = useQuery({ queryKey: ['schedule', name], queryFn: () => fetchExisting(name) });
  return (
    <Loaded key={name} query={query} missing={<DeletedSchedule name={name} />}>
      {(revised) => <OneSchedule {...revised} />}
    </Loaded>
  );
}

function OneSchedule({ value, revision }: Revised<ScheduleWithTags>): ReactNode {
  const { tags = [], ...schedule } = value;
  const { name, updatedTime, description } = schedule;
  const zone = shownZone(cronsOf(schedule)[0]?.zoneId);
  const preview = useQuery({
    queryKey: ['meaning', name, updatedTime],
    queryFn: () => fetchPreview(schedule, { count: 1 }),
    enabled: !schedule.unreadable,
    refetchInterval: SLOW,
  }).data;
  const about = (
    <Stack gap={6}>
      <span style={{ whiteSpace: 'pre-line' }}>{description || preview?.description}</span>
      <ManagedMark owner={schedule.managedBy} />
      {tags.length > 0 && (
        <Group gap={6}>
          <TagLinks tags={tags} />
        </Group>
      )}
    </Stack>
  );
  return (
    <Page
      title={name}
      parent={{ label: 'Schedules', to: paths.schedules }}
      status={<Status {...STATES[stateOf(schedule)]} />}
      description={about}
      actions={<ScheduleActions schedule={schedule} revision={revision} zone={zone} />}
    >
      <WhyIdle schedule={schedule} />
      <Columns
        main={
          <ScheduleTabs name={name} zone={zone}>
            <Backfills name={name} zone={zone} />
            <History name={name} zone={zone} hasJitter={Boolean(schedule.policy?.jitterMaxMs)} />
          </ScheduleTabs>
        }
        side={
          <>
            {stateOf(schedule) === 'active' && <Upcoming schedule={schedule} zone={zone} />}
            {preview?.warnings.map((warning) => (
              <Notice key={warning} tone="warn">
                {warning}
              </Notice>
            ))}
            <Settings schedule={schedule} zone={zone} inWords={preview?.description} />
          </>
        }
      />
    </Page>
  );
}

function WhyIdle({ schedule }: { schedule: Schedule }): ReactNode {
  switch (stateOf(schedule)) {
    case 'unreadable':
      return (
        <Notice tone="bad" title="The stored schedule cannot be read, so it does not run">
          {schedule.unreadable} Save over it, or delete it.
        </Notice>
      );
    case 'paused':
      return (
        <Notice tone="warn" title="Paused">
          {pauseInWords(schedule) || 'No slot starts until it is resumed.'}
        </Notice>
      );
    case 'ended':
      return (
        <Notice tone="quiet" title="Ended">
          No slot is left: it has passed its end time, or has used up its runs.
        </Notice>
      );
    case 'active':
      return null;
  }
}

function Upcoming({ schedule, zone }: { schedule: Schedule; zone: string }): ReactNode {
  const { name, nextRunTime } = schedule;
  const times = useQuery({
    queryKey: ['next-runs', name],
    queryFn: () =>
      answer(api.GET('/api/scheduler/schedules/{name}/next-execution-times', { params: { path: { name } } })),
  });
  return (
    <Panel title="Next runs" actions={nextRunTime && <Countdown to={times.data?.[0] ?? nextRunTime} />} flush>
      <Loaded query={times}>{(data) => <NextRuns times={data} zone={zone} />}</Loaded>
    </Panel>
  );
}
