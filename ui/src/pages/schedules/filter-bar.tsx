/** Search, and the filters by state, tag and workflow. */

import { Group, Select } from '@mantine/core';
import type { ReactNode } from 'react';
import { useKnownTags, useWorkflowNames } from '../../api/lookups.js';
import { filterLook, OpenFilter } from '../../components/open-filter.js';
import { SearchField } from '../../components/search-field.js';
import { tagTexts, tidyTag } from '../../components/tag-links.js';
import { useQueryString } from '../../components/use-query-string.js';
import { STATES } from '../../schedule-words/state.js';
import { FILTER_STATES, type Filters } from './overview-query.js';

const STATE_OPTIONS = FILTER_STATES.map((value) => ({ value, label: STATES[value].label }));

export function FilterBar({ filters }: { filters: Filters }): ReactNode {
  const { set } = useQueryString();
  const tags = tagTexts(useKnownTags());
  const workflows = useWorkflowNames() ?? [];
  return (
    <Group gap="xs" p="sm" role="search">
      <SearchField label="Search by name" value={filters.search} onChange={(search) => set({ search })} />
      <Select
        {...filterLook}
        aria-label="State"
        placeholder="State"
        data={STATE_OPTIONS}
        value={filters.state ?? null}
        onChange={(state) => set({ state })}
      />
      <OpenFilter label="Tag" known={tags} tidy={tidyTag} value={filters.tag} onChange={(tag) => set({ tag })} />
      <OpenFilter
        label="Workflow"
        known={workflows}
        value={filters.workflowName}
        onChange={(workflowName) => set({ workflowName })}
      />
    </Group>
  );
}
