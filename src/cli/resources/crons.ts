/** The crons of a schedule as a server holds it. */

import { nextSlot, parseExpression, parseZone } from '../../cron/index.js';
import { unlessUnreadable } from '../terminal/wording.js';

interface ZonedCron {
  cronExpression: string;
  zoneId?: string;
}

/** A list of crons takes the place of the single one. */
export function cronsOf(schedule: Partial<ZonedCron> & { cronSchedules: ZonedCron[] }): ZonedCron[] {
  const { cronSchedules, cronExpression, zoneId } = schedule;
  if (cronSchedules.length > 0) return cronSchedules;
  return cronExpression ? [{ cronExpression, zoneId }] : [];
}

/** By the wall clock, from `from` up to but not including `until`. */
export function hasSlotBetween({ cronExpression, zoneId = 'UTC' }: ZonedCron, from: number, until: number): boolean {
  const slot = unlessUnreadable(() => nextSlot(parseExpression(cronExpression), parseZone(zoneId), from - 1));
  return slot !== undefined && slot < until;
}
