/** Rows of the run history: each slot with its outcome, the reason for it, and what can be done about it. */

import { Group, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { ScheduledRun } from '../../api/types.js';
import { RunLink } from '../../components/run-link.js';
import { ScheduleLink } from '../../components/schedule-link.js';
import { Status } from '../../components/status.js';
import { Time } from '../../components/times.js';
import { explanationOf, outcomeOf } from '../../schedule-words/outcome.js';
import { countOf, formatDuration, formatNumber, formatTime } from '../../time/format.js';
import classes from './run-list.module.css';
import { SlotActionButton, SlotActionDialog } from './slot-actions.js';

interface RunListProps {
  runs: readonly ScheduledRun[];
  /** The viewer's by default. */
  zone?: string;
  withNames?: boolean;
}

export function RunList({ runs, zone, withNames = false }: RunListProps): ReactNode {
  // The list owns the dialog, so that it stays open when newer rows push its row off the page.
  const [chosen, setChosen] = useState<ScheduledRun>();
  return (
    <>
      <ol className={classes.runs} data-with-names={withNames}>
        {runs.map((run) => (
          <li key={run.executionId}>
            <div>
              {withNames && <ScheduleLink name={run.scheduleName} fw={550} display="block" />}
              <Time at={run.scheduledTime} zone={zone} />
            </div>
            <span>
              <Status {...outcomeOf(run)} />
            </span>
            <div>
              <Text lineClamp={3} title={explanationOf(run)}>
                {explanationOf(run)}
              </Text>
              <Text size="xs" c="dimmed">
                {detailsOf(run, zone).filter(Boolean).join(' · ')}
              </Text>
            </div>
            <Group gap="xs" wrap="nowrap">
              <SlotActionButton run={run} onClick={() => setChosen(run)} />
              {run.workflowId && <RunLink id={run.workflowId} short />}
            </Group>
          </li>
        ))}
      </ol>
      {chosen && <SlotActionDialog run={chosen} onClose={() => setChosen(undefined)} />}
    </>
  );
}

function startInWords({ origin, scheduledTime, startTime }: ScheduledRun, zone?: string): string {
  const when = startTime === undefined ? '' : formatTime(startTime, zone);
  switch (origin) {
    case 'manual':
      return when ? 'Started by hand' : 'Requested by hand';
    case 'backfill':
      return when ? `Backfilled ${when}` : 'Part of a backfill';
    case 'rerun':
      return `Rerun ${when}`.trim();
    case 'cron':
      return startTime === undefined
        ? ''
        : `Started ${formatDuration(Math.max(0, startTime - scheduledTime))} after its time`;
  }
}

function detailsOf(run: ScheduledRun, zone?: string): (string | false)[] {
  const { startTime, endTime, firstSlot, lastSlot, count, madeUp } = run;
  const isRange = firstSlot !== undefined && lastSlot !== undefined && firstSlot !== lastSlot;
  const hasDuration =
    startTime !== undefined && endTime !== undefined && run.outcome !== 'not-started' && run.outcome !== 'unknown';
  return [
    hasDuration && `Took ${formatDuration(endTime - startTime)}`,
    startInWords(run, zone),
    isRange &&
      `${count ? countOf(count, 'slot') : 'Every slot'} from ${formatTime(firstSlot, zone)} to ${formatTime(lastSlot, zone)}`,
    madeUp ? (isRange ? `${formatNumber(madeUp)} of them completed later` : 'This slot completed later') : '',
    run.scheduleDeleted === true && 'The schedule was deleted',
  ];
}
