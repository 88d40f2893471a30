/** Logs and announces each step of the clock, since schedules then fall silent or fire in a rush for no visible reason. */

import { type Clock, SECOND, systemClock } from './clock.js';
import type { Events } from './events.js';
import { Loop, type Service } from './lifecycle.js';
import type { Log } from './log.js';

const SMALLEST_REPORTED_STEP = 5 * SECOND;

const BACK = 'The clock stepped back. Schedules return to slots that they had missed, and no slot starts twice';
const FORWARD = 'The clock stepped forward, or the machine slept. The slots in between count as an outage';

export function watchClock({ clock, log, events }: { clock: Clock; log: Log; events: Events }): Service {
  const readOffset = (): number => clock.now() - performance.now();
  let offset = readOffset();
  const tick = async (): Promise<number> => {
    const step = readOffset() - offset;
    offset += step;
    if (Math.abs(step) >= SMALLEST_REPORTED_STEP) {
      log.warn({ seconds: Math.round(Math.abs(step) / SECOND) }, step < 0 ? BACK : FORWARD);
      events.emit('clockStepped', { step: Math.round(step), acrossRestart: false });
    }
    return SECOND;
  };
  return new Loop({ name: 'clock', clock: systemClock, log, tick });
}
