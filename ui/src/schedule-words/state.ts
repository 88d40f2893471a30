/** A schedule's state and crons, as every page names them. */

import type { Policy, Schedule, ScheduleOverview } from '../api/types.js';
import type { Verdict } from '../components/status.js';
import { formatTime } from '../time/format.js';
import { shownZone } from '../time/zones.js';

export type ScheduleState = ScheduleOverview['state'];
export type Cron = Schedule['cronSchedules'][number];

export const STATES: Record<ScheduleState, Verdict> = {
  active: { label: 'Active', tone: 'good' },
  paused: { label: 'Paused', tone: 'warn' },
  ended: { label: 'Finished', tone: 'quiet' },
  unreadable: { label: 'Unreadable', tone: 'bad' },
};

export const OVERLAP_WORDS: Record<NonNullable<Policy['overlap']>, string> = {
  allow: 'Start anyway',
  skip: 'Skip the slot',
  'buffer-one': 'Wait, keeping one slot',
  'buffer-all': 'Wait, keeping every slot',
  'terminate-previous': 'Terminate the earlier run',
};

export const DAYLIGHT_SAVING_WORDS: Record<NonNullable<Policy['daylightSaving']>, string> = {
  'wall-clock': 'Follow the wall clock',
  once: 'Run exactly once',
};

export const ON_EXCLUDED_WORDS: Record<NonNullable<Policy['onExcluded']>, string> = {
  skip: 'Skip the slot',
  next: 'Run on the next allowed day',
  previous: 'Run on the previous allowed day',
};

export type DateInput = NonNullable<Policy['inputs']>[string];

export const DATE_SOURCE_WORDS: Record<DateInput['from'], string> = {
  slot: 'The slot',
  'previous-slot': 'The previous slot',
  'last-success': 'The last success',
};

export function stateOf({ unreadable, paused, nextRunTime }: Schedule): ScheduleState {
  if (unreadable) return 'unreadable';
  if (paused) return 'paused';
  return nextRunTime === undefined ? 'ended' : 'active';
}

/** `cronSchedules` takes the place of `cronExpression`. */
export function cronsOf({ cronSchedules, cronExpression = '', zoneId }: Schedule): Cron[] {
  return cronSchedules.length > 0 ? cronSchedules : [{ cronExpression, zoneId }];
}

export function pauseInWords(schedule: Schedule): string {
  const { pausedReason, pausedUntil } = schedule;
  const zone = shownZone(cronsOf(schedule)[0]?.zoneId);
  return [pausedReason, pausedUntil && `Resumes ${formatTime(pausedUntil, zone)} (${zone})`]
    .filter(Boolean)
    .join(' · ');
}
