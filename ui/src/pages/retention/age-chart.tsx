/** Finished workflows by age, with the cut-off drawn between what stays and what may go. */

import { BarChart } from '@mantine/charts';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Backlog } from '../../api/types.js';
import { chartStyle, countAxis } from '../../components/chart-style.js';
import { Empty } from '../../components/empty.js';
import { Panel } from '../../components/panel.js';
import { countOf, formatNumber } from '../../time/format.js';

const SERIES = [
  { name: 'young', label: 'Within retention', color: 'var(--accent)' },
  { name: 'old', label: 'Past the cut-off', color: 'var(--warn)' },
];

function ageOf({ fromDays, toDays }: Backlog['buckets'][number]): string {
  return toDays === undefined ? `${formatNumber(fromDays)}+` : `${formatNumber(fromDays)}–${formatNumber(toDays)}`;
}

export function AgeChart({ backlog, cutOffDays }: { backlog: Backlog; cutOffDays: number }): ReactNode {
  const data = backlog.buckets.map((bucket) => ({
    age: ageOf(bucket),
    [bucket.pastCutOff ? 'old' : 'young']: bucket.count,
  }));
  const firstOld = backlog.buckets.find((bucket) => bucket.pastCutOff);
  const cutOff = firstOld && {
    x: ageOf(firstOld),
    position: 'start' as const,
    label: `Cut-off: ${countOf(cutOffDays, 'day')}`,
    labelPosition: 'top' as const,
    color: 'var(--warn-text)',
    strokeDasharray: '4 3',
  };
  return (
    <Panel title="History by age" description="Finished workflows, by days since they ended.">
      {backlog.total === 0 ? (
        <Empty icon={History} title="No workflow has finished yet" />
      ) : (
        <BarChart
          {...chartStyle}
          h={240}
          type="stacked"
          data={data}
          dataKey="age"
          series={SERIES}
          xAxisProps={{ interval: 'equidistantPreserveStart' }}
          yAxisProps={countAxis}
          valueFormatter={formatNumber}
          referenceLines={cutOff && [cutOff]}
          barChartProps={{ margin: { top: 22 }, title: 'Finished workflows by age in days' }}
        />
      )}
    </Panel>
  );
}
