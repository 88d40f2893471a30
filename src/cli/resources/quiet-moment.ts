/**
 * When a schedule can safely be saved on Conductor. It starts a slot up to a second early, or late by however busy it
 * is, and a save makes it count afresh from now: a save in between repeats that slot or drops it.
 */

import { SECOND } from '../../common/clock.js';
import { cronsOf, hasSlotBetween } from './crons.js';
import type { StoredSchedule } from './server-state.js';

const MARGIN_BEFORE_SLOT = 1.5 * SECOND;
const MARGINS_AFTER_SLOT = [30, 12, 6, 3].map((seconds) => seconds * SECOND);
const STEP = SECOND / 4;

/** How long to wait, for the widest margin that the crons leave room for. No time at all if they leave none. */
export function untilQuietMoment(schedule: StoredSchedule, now: number): number {
  const crons = schedule.paused ? [] : cronsOf(schedule);
  for (const margin of MARGINS_AFTER_SLOT) {
    for (let wait = 0; wait <= margin + 2 * MARGIN_BEFORE_SLOT; wait += STEP) {
      const at = now + wait;
      if (!crons.some((cron) => hasSlotBetween(cron, at - margin, at + MARGIN_BEFORE_SLOT))) return wait;
    }
  }
  return 0;
}
