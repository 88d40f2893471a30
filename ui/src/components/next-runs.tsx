/** Coming starts in the schedule's zone, and in the viewer's where that reads differently. */

import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { formatTime } from '../time/format.js';
import { VIEWER_ZONE } from '../time/zones.js';
import { type Column, DataTable } from './data-table.js';
import { Countdown, Time } from './times.js';

export function NextRuns({ times, zone }: { times: readonly number[]; zone: string }): ReactNode {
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
  const columns = [{ title: zone, cell: (time: number) => <Time at={time} zone={zone} /> }, second];
  return <DataTable label="Next runs" columns={columns} rows={times} keyOf={(time) => time} />;
}
