/** The words for where a slot came from and why it did not start. */

export const SLOT_ORIGINS = ['cron', 'backfill', 'manual', 'rerun'] as const;
export type SlotOrigin = (typeof SLOT_ORIGINS)[number];

export const SKIP_REASONS = [
  'missed',
  'paused',
  'overlap',
  'calendar',
  'dependency',
  'concurrency',
  'cancelled',
] as const;
export type SkipReason = (typeof SKIP_REASONS)[number];
