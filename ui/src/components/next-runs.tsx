/** Coming starts in the schedule's zone, and in the viewer's where that reads differently. */

import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { formatDay, formatTime } from '../time/format.js';
import { VIEWER_ZONE } from '../time/zones.js';
import { type Column, DataTable } from './data-table.js';
import { Countdown, Time } from './times.js';

interface NextRunsProps {
  times: readonly number[];
  /** The original slot of each time, where a calendar may have moved some. */
  slots?: readonly number[];
  zone: string;
}

export function NextRuns({ times, slots, zone }: NextRunsProps): ReactNode {
  if (times.length === 0) {
    return (
      <Text c="dimmed" px="md" py="sm">
        No run is coming.
      </Text>
    );
  }
  const differs = times.some((time) => formatTime(time, zone) !== formatTime(time));
  const second: Column<number> = differs
    ? { title: `Yours (${VIEWER_ZONE})`, cell: (time) => <Time at={time} /> }
    : { title: 'From now', cell: (time) => <Countdown to={time} /> };
  const first = (time: number): ReactNode => {
    const slot = slots?.[times.indexOf(time)] ?? time;
    return (
      <>
        <Time at={time} zone={zone} />
        {slot !== time && (
          <Text size="xs" c="dimmed">
            Moved from {formatDay(slot, zone)}
          </Text>
        )}
      </>
    );
  };
  const columns = [{ title: zone, cell: first }, second];
  return <DataTable label="Next runs" columns={columns} rows={times} keyOf={(time) => time} />;
}
