import { MAX_RETENTION_DAYS } from '../../wire/retention.js';
import { decimal } from '../setting.js';

export const changeLogKeys = {
  retentionDays: decimal(
    'downbeat.changes.retention-days',
    400,
    'Days to keep change-log entries; 0 keeps them forever.',
    {
      max: MAX_RETENTION_DAYS,
    },
  ),
};
