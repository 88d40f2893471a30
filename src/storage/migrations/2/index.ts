/** Format 2, with one file for each feature. They run in this order. */

import type { Migration } from '../steps.js';
import { alertsMigration } from './alerts.js';
import { changeLog } from './change-log.js';
import { retention } from './retention.js';
import { revokedTokens } from './revoked-tokens.js';
import { runHistory } from './run-history.js';
import { scheduleSummaries } from './schedule-summaries.js';

// biome-ignore format: one feature on each line
export const format2: Migration[] = [
  changeLog,
  scheduleSummaries,
  retention,
  alertsMigration,
  revokedTokens,
  runHistory,
];
