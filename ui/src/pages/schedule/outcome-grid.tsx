/** One square for each day, coloured by the worst outcome of that day. Choosing a day filters the timeline. */

import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ScheduleStats } from '../../api/types.js';
import type { Tone } from '../../components/status.js';
import { useQueryString } from '../../components/use-query-string.js';
import { ALL_OUTCOMES, countsInWords, OUTCOMES } from '../../schedule-words/outcome.js';
import { DAY, formatDay } from '../../time/format.js';
import { dateIn, fromWallClock } from '../../time/zones.js';
import { instantText, useRunFilters } from '../runs/run-filters.js';
import classes from './outcome-grid.module.css';

const WORST_FIRST: Tone[] = ['bad', 'warn', 'good', 'busy', 'quiet'];
/** So that colour is not the only sign. */
const MARKS: Partial<Record<Tone, string>> = { bad: '×', warn: '!', quiet: '–' };

interface Day {
  date: string;
  from: number;
  to: number;
}

/** The days up to today in `zone`, oldest first, each with its first and last instant. */
export function lastDays(count: number, now: number, zone: string): Day[] {
  const today = Date.parse(dateIn(now, zone));
  const dateOf = (offset: number): string => new Date(today + offset * DAY).toISOString().slice(0, 10);
  const startOf = (offset: number): number => fromWallClock(dateOf(offset), zone) ?? now;
  return Array.from({ length: count }, (_, index) => index + 1 - count).map((offset) => ({
    date: dateOf(offset),
    from: startOf(offset),
    to: startOf(offset + 1) - 1,
  }));
}

interface OutcomeGridProps {
  days: readonly Day[];
  outcomes: ScheduleStats['days'];
  zone: string;
}

export function OutcomeGrid({ days, outcomes, zone }: OutcomeGridProps): ReactNode {
  const { set } = useQueryString();
  const chosen = useRunFilters().from;
  const countsByDate = new Map(outcomes.map(({ date, counts }) => [date, counts]));
  const square = ({ date, from, to }: Day): ReactNode => {
    const counts = countsByDate.get(date);
    if (!counts) return <span key={date} title={`${formatDay(from, zone)}: no slots`} />;
    const tones = ALL_OUTCOMES.filter((outcome) => counts[outcome]).map((outcome) => OUTCOMES[outcome].tone);
    const tone = WORST_FIRST.find((known) => tones.includes(known)) ?? 'quiet';
    const label = `${formatDay(from, zone)}: ${countsInWords(counts)}`;
    const toggle = (): void =>
      set(chosen === from ? { from: undefined, to: undefined } : { from: instantText(from), to: instantText(to) });
    return (
      <button
        key={date}
        type="button"
        data-tone={tone}
        title={label}
        aria-label={label}
        aria-pressed={chosen === from}
        onClick={toggle}
      >
        <span aria-hidden>{MARKS[tone]}</span>
      </button>
    );
  };
  return (
    <div>
      <div className={classes.grid}>{days.map(square)}</div>
      <Group justify="space-between" mt={4}>
        <Text size="xs" c="dimmed">
          {days[0] && `From ${formatDay(days[0].from, zone)} to today`}
        </Text>
        <Text size="xs" c="dimmed">
          × failed · ! terminated or unknown · – only skips
        </Text>
      </Group>
    </div>
  );
}
