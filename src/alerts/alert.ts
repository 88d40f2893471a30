/** Which events are worth waking someone for, and what the webhook is told about each. */

import type { Events } from '../common/events.js';

export interface Alert {
  type: 'start-failed' | 'slots-missed' | 'schedule-paused' | 'cleanup-failed' | 'alerts-dropped';
  message: string;
  scheduleName?: string;
  details: Record<string, string | number | undefined>;
}

/** Alerts with the same `subject` share a rate limit. */
export type Raise = (subject: string, alert: Alert) => void;

const LONGEST_REASON = 1000;

const iso = (time: number): string => new Date(time).toISOString();
const shortened = (reason: string): string => reason.slice(0, LONGEST_REASON).toWellFormed();

export function raiseFrom(events: Events, raise: Raise): void {
  const about = (orgId: string, alert: Alert): void =>
    raise(JSON.stringify([alert.type, orgId, alert.scheduleName]), alert);

  events.on('slotFailed', ({ orgId, scheduleName, executionId, scheduledTime, ...event }) => {
    const reason = shortened(event.reason);
    const message = `Schedule "${scheduleName}" failed to start its slot of ${iso(scheduledTime)}: ${reason}`;
    about(orgId, { type: 'start-failed', scheduleName, message, details: { executionId, scheduledTime, reason } });
  });
  events.on('slotsSkipped', ({ orgId, scheduleName, reason, firstSlot, lastSlot, count }) => {
    if (reason !== 'missed') return;
    const slots =
      count === 1 ? `its slot of ${iso(firstSlot)}` : `${count ?? 'many'} slots, ${iso(firstSlot)} to ${iso(lastSlot)}`;
    const message = `Schedule "${scheduleName}" missed ${slots}`;
    about(orgId, { type: 'slots-missed', scheduleName, message, details: { firstSlot, lastSlot, count } });
  });
  events.on('schedulePausedItself', ({ orgId, scheduleName, ...event }) => {
    const reason = shortened(event.reason);
    const message = `Schedule "${scheduleName}" paused itself: ${reason}`;
    about(orgId, { type: 'schedule-paused', scheduleName, message, details: { reason } });
  });
  events.on('passEnded', ({ id, state, succeeded, dryRun, error }) => {
    if (succeeded || dryRun) return;
    const reason = error && shortened(error);
    const message = `A pass of the cleaner ended as ${state}${reason ? `: ${reason}` : ''}`;
    raise('cleanup-failed', { type: 'cleanup-failed', message, details: { passId: id, state, reason } });
  });
}
