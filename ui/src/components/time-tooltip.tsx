/** The tooltip of a chart whose horizontal axis holds instants. */

import { type ChartSeries, ChartTooltip, type ChartTooltipProps } from '@mantine/charts';
import type { ReactNode } from 'react';
import { formatTime } from '../time/format.js';

type Point = Pick<ChartTooltipProps, 'label' | 'payload'>;

export function timeTooltip(
  series: ChartSeries[],
  format: (value: number) => string,
  zone?: string,
): (point: Point) => ReactNode {
  return ({ label, payload }) =>
    typeof label === 'number' && (
      <ChartTooltip label={formatTime(label, zone)} payload={payload} series={series} valueFormatter={format} />
    );
}
