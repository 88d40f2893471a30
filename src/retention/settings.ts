/** The settings that the cleaner goes by. Durations are in milliseconds. */

import type { RetentionStatus } from '../wire/retention.js';

export type RetentionSettings = RetentionStatus['settings'];

/** As in Spring's `@Scheduled`, this cron never fires. */
export const MANUAL_ONLY = '-';

export const hasAutomaticPasses = ({ enabled, cron }: RetentionSettings): boolean => enabled && cron !== MANUAL_ONLY;
