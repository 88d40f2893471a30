/** The settings that the cleaner goes by. Durations are in milliseconds. */

import type { RetentionStatus } from '../wire/retention.js';

export type RetentionSettings = RetentionStatus['settings'];
