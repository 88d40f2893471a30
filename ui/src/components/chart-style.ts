/** What all charts share, so that they look alike. */

export const chartStyle = {
  gridAxis: 'x',
  tickLine: 'none',
  strokeDasharray: '0',
  gridColor: 'var(--line)',
  textColor: 'var(--mantine-color-dimmed)',
} as const;

const compact = new Intl.NumberFormat('en', { notation: 'compact' });

export const countAxis = {
  width: 44,
  allowDecimals: false,
  niceTicks: 'snap125' as const,
  tickFormatter: (count: number): string => compact.format(count),
};
