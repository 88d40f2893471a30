/** Cron expressions and intervals in named zones. Pure: no I/O and no clock. Instants are epoch milliseconds. */

export { CronError } from './cron-error.js';
export type { CronWarning } from './cron-warning.js';
export { describeCron } from './describe.js';
export { type Cron, parseCron } from './expression.js';
export { type Expression, parseExpression } from './forms.js';
export { localDate, startOfNextLocalDay } from './local-days.js';
export { toSixFields } from './six-fields.js';
export { type DaylightSaving, hasSlots, nextSlot, previousSlot } from './slots.js';
export { checkCron, cronWarnings } from './warnings.js';
export { parseZone, type Zone } from './zone.js';
export { ZONE_DATA_VERSION } from './zone-data.js';
