/** The runs of all schedules, newest first. */

import { Button, Checkbox, Group, MultiSelect } from '@mantine/core';
import { Hourglass, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { serverNow } from '../../api/connection.js';
import { useKnownTags, useWorkflowNames } from '../../api/lookups.js';
import { useRuns } from '../../api/runs.js';
import { Empty } from '../../components/empty.js';
import { InstantField } from '../../components/instant-field.js';
import { Loaded } from '../../components/loaded.js';
import { OpenFilter } from '../../components/open-filter.js';
import { CursorPager } from '../../components/pager.js';
import { Panel } from '../../components/panel.js';
import { SearchField } from '../../components/search-field.js';
import { tagTexts } from '../../components/tag-links.js';
import { useQueryString } from '../../components/use-query-string.js';
import { ALL_OUTCOMES, FAILURES, OUTCOMES } from '../../schedule-words/outcome.js';
import { paths } from '../../shell/paths.js';
import { DAY, MINUTE } from '../../time/format.js';
import { VIEWER_ZONE } from '../../time/zones.js';
import { instantText, useRunFilters } from './run-filters.js';
import { RunList } from './run-list.js';

const OUTCOME_OPTIONS = ALL_OUTCOMES.map((value) => ({ value, label: OUTCOMES[value].label }));

export function ScheduledRuns(): ReactNode {
  const { get } = useQueryString();
  const { query } = useRunFilters();
  const subjects = { schedule: get('schedule'), tag: get('tag'), workflowName: get('workflowName') };
  const runs = useRuns({ ...query, ...subjects, includeDeleted: get('includeDeleted') === 'true' });
  const isFiltered = [...Object.values(subjects), query.outcome, query.from, query.to, query.after].some(Boolean);
  return (
    <Panel flush>
      <Filters />
      <Loaded query={runs}>
        {({ results, next }) => (
          <>
            {results.length > 0 ? <RunList runs={results} withNames /> : <NoRuns isFiltered={isFiltered} />}
            <CursorPager next={next} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Filters(): ReactNode {
  const { get, set } = useQueryString();
  const { outcomes, from, to } = useRunFilters();
  const showRecentFailures = (): void => {
    const dayAgo = Math.floor(serverNow() / MINUTE) * MINUTE - DAY;
    set({ outcome: FAILURES.join(','), from: instantText(dayAgo), to: undefined });
  };
  return (
    <Group gap="xs" p="sm" role="search" align="flex-end" style={{ borderBottom: '1px solid var(--line)' }}>
      <SearchField label="Schedule (whole name)" value={get('schedule')} onChange={(schedule) => set({ schedule })} />
      <OpenFilter label="Tag" known={tagTexts(useKnownTags())} value={get('tag')} onChange={(tag) => set({ tag })} />
      <OpenFilter
        label="Workflow"
        known={useWorkflowNames() ?? []}
        value={get('workflowName')}
        onChange={(workflowName) => set({ workflowName })}
      />
      <MultiSelect
        aria-label="Outcome"
        placeholder="Outcome"
        flex="2 1 14rem"
        data={OUTCOME_OPTIONS}
        value={outcomes}
        onChange={(chosen) => set({ outcome: chosen.join(',') })}
      />
      <Group gap="xs" w="100%" align="flex-end">
        <InstantField
          label="Slots from"
          zone={VIEWER_ZONE}
          value={from}
          onChange={(time) => set({ from: instantText(time) })}
        />
        <InstantField
          label="Slots until"
          zone={VIEWER_ZONE}
          value={to}
          onChange={(time) => set({ to: instantText(time) })}
        />
        <Button variant="default" onClick={showRecentFailures}>
          Failures in the last 24 hours
        </Button>
        {get('schedule') && (
          <Checkbox
            mb={8}
            label="Include deleted schedules of this name"
            checked={get('includeDeleted') === 'true'}
            onChange={({ target }) => set({ includeDeleted: target.checked ? 'true' : undefined })}
          />
        )}
      </Group>
    </Group>
  );
}

function NoRuns({ isFiltered }: { isFiltered: boolean }): ReactNode {
  const clear = (
    <Button component={Link} to={paths.runs} variant="default">
      Clear the filters
    </Button>
  );
  return isFiltered ? (
    <Empty icon={SearchX} title="No run matches" action={clear} />
  ) : (
    <Empty icon={Hourglass} title="No runs yet">
      Each slot of each schedule will appear here with its outcome.
    </Empty>
  );
}
