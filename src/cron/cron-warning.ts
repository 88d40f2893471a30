/** A warning about a valid expression. */

import type { DaylightSaving } from './slots.js';

export interface CronWarning {
  /** Whole sentences, which name the fix too. */
  message: string;
  /** A corrected line or setting that ends the warning. */
  fix?: { cronExpression: string } | { daylightSaving: DaylightSaving };
}
