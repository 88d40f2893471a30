/** Charts of a schedule's latest runs: how long each took, and how long after its slot it started. */

import { AreaChart } from '@mantine/charts';
import { SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { useRuns } from '../../api/runs.js';
import { chartStyle } from '../../components/chart-style.js';
import { Panel } from '../../components/panel.js';
import { timeTooltip } from '../../components/time-tooltip.js';
import { DAY, formatClock, formatDay, formatDuration } from '../../time/format.js';

const LATEST_RUNS = 200;
const MOST_DOTS = 50;

interface Point {
  time: number;
  value: number;
}

export function RunCharts({ name, zone, hasJitter }: { name: string; zone: string; hasJitter: boolean }): ReactNode {
  const outcome = 'running,completed,failed,timed-out,terminated';
  const runs = useRuns({ schedule: name, outcome, size: LATEST_RUNS }).data?.results ?? [];
  const durations = runs.flatMap(({ outcome, scheduledTime: time, startTime, endTime }) =>
    outcome === 'completed' && startTime && endTime ? { time, value: endTime - startTime } : [],
  );
  // Manual runs, reruns and backfills have no time to keep.
  const delays = runs.flatMap(({ origin, scheduledTime: time, startTime }) =>
    origin === 'cron' && startTime ? { time, value: Math.max(0, startTime - time) } : [],
  );
  const charts = [
    { title: 'Duration', label: 'Took', of: 'completed runs', points: durations },
    { title: 'Lateness', label: 'Late by', of: hasJitter ? 'runs, jitter included' : 'runs', points: delays },
  ].filter(({ points }) => points.length > 1);
  if (charts.length === 0) return null;
  return (
    <SimpleGrid cols={{ base: 1, md: charts.length }}>
      {charts.map((chart) => (
        <RunChart key={chart.title} zone={zone} {...chart} />
      ))}
    </SimpleGrid>
  );
}

interface RunChartProps {
  title: string;
  label: string;
  of: string;
  points: readonly Point[];
  zone: string;
}

function RunChart({ title, label, of, points, zone }: RunChartProps): ReactNode {
  const series = [{ name: 'value', label, color: 'var(--accent)' }];
  const data = points.toSorted((one, other) => one.time - other.time);
  const values = points.map(({ value }) => value).sort((one, other) => one - other);
  const [median = 0, worst = 0] = [values[Math.floor(values.length / 2)], values.at(-1)];
  const times = [...new Set(data.map(({ time }) => time))];
  const formatTick = Math.max(...times) - Math.min(...times) >= DAY ? formatDay : formatClock;
  return (
    <Panel
      title={title}
      description={`Median ${formatDuration(median)}, worst ${formatDuration(worst)}, over ${points.length} ${of}.`}
    >
      <AreaChart
        {...chartStyle}
        h={130}
        data={data}
        dataKey="time"
        series={series}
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
        tooltipProps={{ content: timeTooltip(series, formatDuration, zone) }}
        areaChartProps={{ margin: { top: 6, right: 6 }, title: `${title} of each run` }}
      />
    </Panel>
  );
}
