/** Spring's cron dialect in named zones. Pure: no I/O and no clock. Instants are epoch milliseconds. */

export { CronError } from './cron-error.js';
export { describeCron } from './describe.js';
export { type Cron, parseCron } from './expression.js';
export { localDate, startOfNextLocalDay } from './local-days.js';
export { type DaylightSaving, nextSlot, previousSlot } from './slots.js';
export { cronWarnings } from './warnings.js';
export { parseZone, type Zone } from './zone.js';
