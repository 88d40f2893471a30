import { parseZone } from '../../cron/index.js';
import { MAX_JITTER } from '../../wire/schedule-policy.js';
import { boolean, duration, integer, text } from '../setting.js';

const prefix = 'conductor.scheduler';

export const schedulerKeys = {
  enabled: boolean(`${prefix}.enabled`, true, 'Whether this node fires schedules. Its API stays up either way.'),
  claimLoops: integer(`${prefix}.polling-thread-count`, 1, 'The number of claim loops.', { min: 1, max: 64 }),
  pollingInterval: duration(
    `${prefix}.polling-interval`,
    '100',
    'The longest time between two looks for due slots. A node also looks at the next known slot, after a change that makes a slot due soon, and at least once a minute. While no slot is due within a minute, it waits at least 1 s, unless a pooler hides changes on other nodes from it.',
    { min: 1 },
  ),
  firstBatchSize: integer(
    `${prefix}.poll-batch-size`,
    5,
    "The size of a poll's first batch. While batches come back full, the next is larger.",
    { min: 1, max: 100_000 },
  ),
  defaultZone: text(`${prefix}.scheduler-time-zone`, 'UTC', 'The `zoneId` of a schedule that gives none.', parseZone),
  maxRecords: integer(
    `${prefix}.archival-max-records`,
    5,
    'EXECUTED and FAILED records that a schedule keeps when it is pruned.',
  ),
  maxRecordThreshold: integer(
    `${prefix}.archival-max-record-threshold`,
    10,
    'A schedule with more EXECUTED and FAILED records than this (or than `archival-max-records`, if larger) is pruned.',
  ),
  maxRecordAge: duration(`${prefix}.archival-max-age`, '30d', 'Older records and ended backfills are pruned.', {
    min: 1000,
  }),
  historyMaxAge: duration('downbeat.history.max-age', '90d', 'Older rows of the run history are pruned.', {
    min: 1000,
  }),
  historyMaxRows: integer('downbeat.history.max-rows', 10_000, 'The most rows of run history that a schedule keeps.', {
    min: 1,
    max: 1_000_000,
  }),
  historyKeepLatest: integer(
    'downbeat.history.keep-latest',
    100,
    'The latest rows that a schedule keeps however old they are, even if `max-rows` is lower.',
    { min: 1, max: 1_000_000 },
  ),
  cacheSeconds: integer(
    `${prefix}.user-cache-expire-after-write-seconds`,
    120,
    'How long Redis keeps a cached schedule; 0 turns the cache off.',
    { max: 31_536_000 },
  ),
  jitterMaxMs: {
    ...integer(`${prefix}.jitter-max-ms`, 0, 'Delays each schedule by a stable offset of at most this.', {
      max: MAX_JITTER,
    }),
    aliases: [`${prefix}.max-schedule-jitter-ms`],
  },
  outageThreshold: duration(
    `${prefix}.outage-threshold`,
    '5s',
    'When the oldest due slot is later than this, the catch-up rules apply.',
    { min: 100, max: 3_600_000 },
  ),
  startRetryTime: duration(
    `${prefix}.start-retry-time`,
    '1h',
    'How long a start is retried after a temporary error before its record becomes FAILED.',
  ),
  catchUpRate: integer(
    `${prefix}.catch-up-rate`,
    100,
    'Starts a second, for each schedule, during catch-up and backfill.',
    { min: 2, max: 10_000 },
  ),
};
