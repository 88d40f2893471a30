/** One bar for each minute in which something starts, on a true time axis. */

import { BarChart } from '@mantine/charts';
import { useElementSize } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { UpcomingLoad } from '../../api/types.js';
import { chartStyle, countAxis } from '../../components/chart-style.js';
import { timeTooltip } from '../../components/time-tooltip.js';
import { formatClock, formatNumber, MINUTE } from '../../time/format.js';

const SERIES = [{ name: 'starts', label: 'Starts', color: 'var(--accent)' }];
const TICKS = 12;

/** Round times on the viewer's clock. */
function ticksOf(from: number, minutes: number): number[] {
  const step = Math.max(1, Math.round(minutes / TICKS));
  const times = Array.from({ length: minutes }, (_, minute) => new Date(from + minute * MINUTE));
  return times.filter((time) => (time.getHours() * 60 + time.getMinutes()) % step === 0).map(Number);
}

export function LoadChart({ load }: { load: UpcomingLoad }): ReactNode {
  const { ref, width } = useElementSize();
  const minutes = Math.max(1, Math.round((load.to - load.from) / MINUTE));
  const barSize = Math.max(2, Math.floor((0.7 * width) / minutes));
  return (
    <div ref={ref}>
      <BarChart
        {...chartStyle}
        h={280}
        data={load.minutes}
        dataKey="time"
        series={SERIES}
        // A minute can be narrower than a pixel, and the outline keeps a lone peak in sight.
        barProps={{ barSize, strokeOpacity: 1, strokeWidth: 1.5 }}
        valueFormatter={formatNumber}
        yAxisProps={countAxis}
        xAxisProps={{
          type: 'number',
          domain: [load.from, load.to],
          ticks: ticksOf(load.from, minutes),
          tickFormatter: (time: number) => formatClock(time),
          padding: { left: barSize, right: barSize },
          minTickGap: 20,
          interval: 'equidistantPreserveStart',
        }}
        tooltipProps={{ content: timeTooltip(SERIES, formatNumber) }}
        barChartProps={{ margin: { top: 8 }, title: 'Starts per minute' }}
      />
    </div>
  );
}
