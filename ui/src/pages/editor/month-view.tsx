/** A month, with the days on which the schedule will run marked. */

import { Stack, Text, VisuallyHidden } from '@mantine/core';
import { Calendar } from '@mantine/dates';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Temporal } from 'temporal-polyfill';
import { serverNow } from '../../api/connection.js';
import { fetchPreview } from '../../api/lookups.js';
import type { Timing } from '../../api/types.js';
import { MONTH_LABELS } from '../../components/month-labels.js';
import { countOf } from '../../time/format.js';
import { dateIn, fromWallClock } from '../../time/zones.js';
import classes from './editor.module.css';

/** More than two a day, so that most schedules need one request for a month. */
const TIMES_AT_A_TIME = 70;

/** Each request begins at the day after the last one seen, so even a cron of every second needs one a day. */
async function fetchRunDays(timing: Timing, zone: string, month: string): Promise<string[]> {
  const days = new Set<string>();
  let day = Temporal.PlainDate.from(`${month}-01`);
  while (day.toString().startsWith(month)) {
    const after = Math.max(serverNow(), (fromWallClock(day.toString(), zone) ?? 0) - 1);
    const count = days.size === 0 ? TIMES_AT_A_TIME : 1;
    const { times } = await fetchPreview(timing, { after, count });
    const dates = times.map((time) => dateIn(time, zone));
    for (const date of dates) days.add(date);
    const last = dates.at(-1);
    if (last === undefined || times.length < count) break;
    day = Temporal.PlainDate.from(last).add({ days: 1 });
  }
  return [...days].filter((date) => date.startsWith(month));
}

interface MonthViewProps {
  timing: Timing;
  zone: string;
  /** The next run, whose month is shown until another is chosen. */
  first: number | undefined;
}

export function MonthView({ timing, zone, first }: MonthViewProps): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const month = (chosen ?? dateIn(first ?? serverNow(), zone)).slice(0, 7);
  const { data: days } = useQuery({
    queryKey: ['run-days', timing, zone, month],
    queryFn: () => fetchRunDays(timing, zone, month),
    placeholderData: keepPreviousData,
    refetchInterval: false,
  });
  const renderDay = (date: string): ReactNode => (
    <span className={classes.day} data-runs={days?.includes(date)}>
      {Number(date.slice(-2))}
      {days?.includes(date) && <VisuallyHidden>, runs</VisuallyHidden>}
    </span>
  );
  return (
    <Stack align="center" gap={6} p="md">
      <Calendar
        static
        hideOutsideDates
        maxLevel="month"
        weekendDays={[]}
        ariaLabels={MONTH_LABELS}
        date={`${month}-01`}
        onDateChange={setChosen}
        renderDay={renderDay}
      />
      <Text size="xs" c="dimmed">
        {days && `Runs to come on ${countOf(days.length, 'day')} of this month`}
      </Text>
    </Stack>
  );
}
