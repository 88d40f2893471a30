/** How long after its slot each run started. Manual runs and backfills have no time to keep, and are left out. */

import { AreaChart } from '@mantine/charts';
import type { ReactNode } from 'react';
import type { SlotRecord } from '../../api/types.js';
import { chartStyle } from '../../components/chart-style.js';
import { Panel } from '../../components/panel.js';
import { timeTooltip } from '../../components/time-tooltip.js';
import { DAY, formatClock, formatDay, formatDuration } from '../../time/format.js';

const SERIES = [{ name: 'late', label: 'Late by', color: 'var(--accent)' }];
const MOST_DOTS = 50;

interface LatenessProps {
  records: readonly SlotRecord[];
  zone: string;
  hasJitter: boolean;
}

export function Lateness({ records, zone, hasJitter }: LatenessProps): ReactNode {
  const points = records
    .filter(({ state, origin }) => state === 'EXECUTED' && origin === 'cron')
    .map(({ scheduledTime, executionTime }) => ({
      time: scheduledTime,
      late: Math.max(0, executionTime - scheduledTime),
    }))
    .sort((one, other) => one.time - other.time);
  if (points.length < 2) return null;

  const delays = points.map(({ late }) => late).sort((one, other) => one - other);
  const [median = 0, worst = 0] = [delays[Math.floor(delays.length / 2)], delays.at(-1)];
  const times = points.map(({ time }) => time);
  const formatTick = Math.max(...times) - Math.min(...times) >= DAY ? formatDay : formatClock;
  return (
    <Panel
      title="Lateness"
      description={`Median ${formatDuration(median)}, worst ${formatDuration(worst)}, over ${points.length} runs${hasJitter ? ', jitter included' : ''}.`}
    >
      <AreaChart
        {...chartStyle}
        h={130}
        data={points}
        dataKey="time"
        series={SERIES}
        curveType="linear"
        strokeWidth={1.5}
        withDots={points.length <= MOST_DOTS}
        dotProps={{ r: 2, strokeWidth: 0 }}
        xAxisProps={{
          type: 'number',
          domain: ['dataMin', 'dataMax'],
          ticks: times,
          tickFormatter: (time: number) => formatTick(time, zone),
          minTickGap: 50,
        }}
        yAxisProps={{ width: 64, tickCount: 3, allowDecimals: false, tickFormatter: formatDuration }}
        tooltipProps={{ content: timeTooltip(SERIES, formatDuration, zone) }}
        areaChartProps={{ margin: { top: 6, right: 6 }, title: 'Lateness of each run' }}
      />
    </Panel>
  );
}
