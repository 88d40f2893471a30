/** Answers "why did it not run?": a line for each record, with its run or its reason. */

import { Text } from '@mantine/core';
import type { ReactNode } from 'react';

import type { SlotRecord } from '../../api/types.js';
import { RunLink } from '../../components/run-link.js';
import { Status } from '../../components/status.js';
import { Time } from '../../components/times.js';
import { explanationOf, keyOfRecord, outcomeOf } from '../../schedule-words/outcome.js';
import { countOf, formatDuration, formatTime } from '../../time/format.js';
import classes from './timeline.module.css';

function startInWords({ origin, scheduledTime, executionTime }: SlotRecord, zone: string): string {
  if (origin === 'manual') return 'Started by hand';
  if (origin === 'backfill') return `Backfilled ${formatTime(executionTime, zone)}`;
  return `Started ${formatDuration(Math.max(0, executionTime - scheduledTime))} after its time`;
}

function Story({ record, zone }: { record: SlotRecord; zone: string }): ReactNode {
  if (record.state === 'EXECUTED') return <Text c="dimmed">{startInWords(record, zone)}</Text>;
  const { firstSlot, lastSlot, count, origin } = record;
  const isRun = firstSlot !== undefined && lastSlot !== undefined && firstSlot !== lastSlot;
  return (
    <div>
      {explanationOf(record)}
      <Text size="xs" c="dimmed">
        {origin !== 'cron' && (origin === 'manual' ? 'Asked for by hand. ' : 'Part of a backfill. ')}
        {isRun &&
          `${count ? countOf(count, 'slot') : 'Every slot'} from ${formatTime(firstSlot, zone)} to ${formatTime(lastSlot, zone)}`}
      </Text>
    </div>
  );
}

export function Timeline({ records, zone }: { records: readonly SlotRecord[]; zone: string }): ReactNode {
  return (
    <ol className={classes.timeline}>
      {records.map((record) => (
        <li key={keyOfRecord(record)}>
          <Time at={record.scheduledTime} zone={zone} />
          <span>
            <Status {...outcomeOf(record)} />
          </span>
          <Story record={record} zone={zone} />
          {record.workflowId && <RunLink id={record.workflowId} short />}
        </li>
      ))}
    </ol>
  );
}
