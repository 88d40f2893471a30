/** The warnings about when a schedule runs, each with the field that it concerns and a correction where there is one. */

import { type CronWarning, checkCron } from '../../cron/index.js';
import { millisecondsOf } from '../../wire/schedule-policy.js';
import type { Warning } from '../../wire/warnings.js';
import type { Timing } from '../model.js';
import { patternWarnings } from './pattern-warnings.js';
import { Timetable, type ZonedCron } from './timetable.js';

/** Clock changes are looked for after `after`, or after the schedule's start if that is later. */
export function timingWarnings(timing: Timing, after: number): Warning[] {
  const { crons, rule } = new Timetable(timing);
  const from = Math.max(after, (timing.scheduleStartTime ?? 0) - 1);
  const warnings = crons.flatMap(({ cron, zone }, index) => {
    const field = timing.cronSchedules.length > 0 ? `cronSchedules.${index}.cronExpression` : 'cronExpression';
    return checkCron(cron, zone, from, rule).map((found) => atField(field, found));
  });
  if (timing.cronExpression && crons.every(({ cronExpression }) => cronExpression !== timing.cronExpression)) {
    warnings.push({
      field: 'cronExpression',
      message: 'cronExpression is not used, because cronSchedules replaces it. Add it to that list, or remove it.',
    });
  }
  warnings.push(
    ...calendarWarnings(timing, crons),
    ...jitterWarnings(timing, from),
    ...patternWarnings(timing.policy?.inputs),
  );
  return [...new Map(warnings.map((warning) => [warning.message, warning])).values()];
}

function calendarWarnings({ policy }: Timing, crons: readonly ZonedCron[]): Warning[] {
  const field = 'policy.onExcluded';
  if (!policy?.excludeCalendars?.length) {
    const message = 'policy.onExcluded has no effect, because policy.excludeCalendars names no calendar.';
    return (policy?.onExcluded ?? 'skip') === 'skip' ? [] : [{ field, message }];
  }
  const endsMonth = crons.some(
    ({ cron }) => 'days' in cron && cron.days.some(({ kind }) => kind === 'last-working-day'),
  );
  if (!endsMonth || policy.onExcluded) return [];
  const message =
    "LW knows only weekends, so a month's run is skipped when a calendar excludes that day. To run on the last allowed day instead, set policy.onExcluded to 'previous'.";
  return [{ field, message, fix: { field, value: 'previous' } }];
}

function jitterWarnings(timing: Timing, after: number): Warning[] {
  const { succeedWithin, jitterMaxMs = 0 } = timing.policy ?? {};
  if (succeedWithin === undefined || jitterMaxMs <= millisecondsOf(succeedWithin)) return [];
  const timetable = new Timetable(timing);
  const slot = timetable.next(after) ?? after;
  // Jitter never reaches the following slot.
  if ((timetable.nextUnbounded(slot) ?? Number.POSITIVE_INFINITY) - slot <= millisecondsOf(succeedWithin)) return [];
  const message =
    'policy.jitterMaxMs is longer than policy.succeedWithin, so every run may start after its deadline. Lower the jitter, or raise succeedWithin.';
  return [{ field: 'policy.succeedWithin', message }];
}

function atField(field: string, { message, fix }: CronWarning): Warning {
  if (!fix) return { field, message };
  if ('cronExpression' in fix) return { field, message, fix: { field, value: fix.cronExpression } };
  return { field, message, fix: { field: 'policy.daylightSaving', value: fix.daylightSaving } };
}
