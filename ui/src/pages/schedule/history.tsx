/** A schedule's run history: its statistics, its charts, and every slot, a page at a time. */

import { Button, SegmentedControl } from '@mantine/core';
import { CircleCheck, Hourglass, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRuns } from '../../api/runs.js';
import { Empty } from '../../components/empty.js';
import { Loaded } from '../../components/loaded.js';
import { CursorPager } from '../../components/pager.js';
import { Panel } from '../../components/panel.js';
import { useQueryString } from '../../components/use-query-string.js';
import { FAILURES } from '../../schedule-words/outcome.js';
import { formatDay } from '../../time/format.js';
import { useRunFilters } from '../runs/run-filters.js';
import { RunList } from '../runs/run-list.js';
import { RunCharts } from './run-charts.js';
import { Statistics } from './statistics.js';

const VIEWS = [
  { value: '', label: 'All' },
  { value: FAILURES.join(','), label: 'Failed' },
  { value: 'waiting,not-started,skipped', label: 'Did not run' },
];

interface HistoryProps {
  name: string;
  zone: string;
  hasJitter?: boolean;
}

export function History({ name, zone, hasJitter = false }: HistoryProps): ReactNode {
  return (
    <>
      <Statistics name={name} zone={zone} />
      <RunCharts name={name} zone={zone} hasJitter={hasJitter} />
      <Timeline name={name} zone={zone} />
    </>
  );
}

function Timeline({ name, zone }: HistoryProps): ReactNode {
  const { set } = useQueryString();
  const { query, from } = useRunFilters();
  const runs = useRuns({ ...query, schedule: name });
  const filters = (
    <>
      {from !== undefined && (
        <Button
          variant="default"
          size="xs"
          rightSection={<X size={13} />}
          onClick={() => set({ from: undefined, to: undefined })}
        >
          Only {formatDay(from, zone)}
        </Button>
      )}
      <SegmentedControl
        size="xs"
        aria-label="Slots to show"
        data={VIEWS}
        value={query.outcome ?? ''}
        onChange={(outcome) => set({ outcome })}
      />
    </>
  );
  const empty =
    query.outcome || query.from ? (
      <Empty icon={CircleCheck} title="No slot matches" />
    ) : (
      <Empty icon={Hourglass} title="No slot has come due yet">
        Each slot will appear here with its run, or with the reason why it has none.
      </Empty>
    );
  return (
    <Panel title="Timeline" description={`Every slot and its outcome, in ${zone}.`} actions={filters} flush>
      <Loaded query={runs}>
        {({ results, next }) => (
          <>
            {results.length > 0 ? <RunList runs={results} zone={zone} /> : empty}
            <CursorPager next={next} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
