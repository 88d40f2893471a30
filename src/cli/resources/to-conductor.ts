/** Rewrites a schedule for Conductor's own scheduler, which reads only six-field crons and has no policies or tags. */

import { parseZone, toSixFields } from '../../cron/index.js';
import { unlessUnreadable } from '../terminal/wording.js';
import { cronsOf } from './crons.js';
import type { StoredSchedule } from './server-state.js';

type ZonedCron = ReturnType<typeof cronsOf>[number];

const sixFieldsOf = ({ cronExpression, zoneId }: ZonedCron, now: number): string | undefined =>
  unlessUnreadable(() => toSixFields(cronExpression, parseZone(zoneId || 'UTC'), now));

/** Why Conductor would refuse the cron, with its six-field form if it has one. Undefined when Conductor reads it. */
export function problemOnConductor(cron: ZonedCron, now: number): string | undefined {
  const line = sixFieldsOf(cron, now);
  if (line === cron.cronExpression) return undefined;
  const advice = line ? `write '${line}'` : `'${cron.cronExpression}' has no exact six-field form`;
  return `Conductor reads only six-field crons; ${advice}`;
}

export type Converted = { schedule: StoredSchedule; dropped: string[] } | { problem: string };

export function toConductor(stored: StoredSchedule, now: number): Converted {
  const crons: ZonedCron[] = [];
  for (const cron of cronsOf(stored)) {
    const cronExpression = sixFieldsOf(cron, now);
    if (cronExpression === undefined) return { problem: `'${cron.cronExpression}' has no exact six-field form` };
    crons.push({ ...cron, cronExpression });
  }
  const { policy, tags, pausedUntil, ...kept } = stored;
  const dropped = [policy && 'policy', Array.isArray(tags) && tags.length > 0 && 'tags', pausedUntil && 'pausedUntil'];
  const cronSchedules = stored.cronSchedules.length > 0 ? crons : [];
  return {
    schedule: { ...kept, cronExpression: stored.cronExpression && crons[0]?.cronExpression, cronSchedules },
    dropped: dropped.filter((field) => typeof field === 'string'),
  };
}
