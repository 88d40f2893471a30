import { nextSlot, parseExpression, parseZone } from '../../cron/index.js';
import { MANUAL_ONLY } from '../../retention/settings.js';
import { MAX_RETENTION_DAYS } from '../../wire/retention.js';
import { boolean, choice, decimal, duration, integer, optionalText, text } from '../setting.js';

const key = <Name extends string>(name: Name): `conductor.workflow-history-cleanup.${Name}` =>
  `conductor.workflow-history-cleanup.${name}`;
const days = { max: MAX_RETENTION_DAYS };

function checkCron(cron: string): void {
  if (cron === MANUAL_ONLY) return;
  if (nextSlot(parseExpression(cron), parseZone('UTC'), 0) === undefined) throw new Error('never fires');
}

/** A Windows drive letter is no URL scheme. */
function checkFolder(path: string): void {
  if (/^\s*[a-z][a-z\d+.-]+:[/\\]/i.test(path))
    throw new Error('must be a folder, not a URL. For a bucket, set archive-url instead');
}

function checkBucketUrl(url: string): void {
  if (!/^s3:\/\//i.test(url))
    throw new Error('must be s3://BUCKET/PREFIX. For a folder, set archive-directory instead');
  if (!/^s3:\/\/[\w.-]{3,255}(\/(?!\.\.?(\/|$))[^/?#\\\p{Cc}]+)*\/*$/iu.test(url)) {
    throw new Error(
      'must be s3://BUCKET or s3://BUCKET/PREFIX. The host of a compatible store goes in archive-endpoint',
    );
  }
}

function checkEndpoint(endpoint: string): void {
  if (!/^https?:\/\/[^@?#]+$/i.test(endpoint) || !URL.canParse(endpoint)) {
    throw new Error('must be an http or https URL without credentials, such as http://minio:9000');
  }
}

function checkServers(servers: string): void {
  const [hosts = ''] = servers.split('/');
  const isServer = (server: string): boolean =>
    /^[\w.-]+(:\d+)?$/.test(server) && Number(server.split(':')[1] ?? 0) < 65_536;
  if (!hosts.split(',').every(isServer) || !/^(\/[\w.-]+)*$/.test(servers.slice(hosts.length))) {
    throw new Error('must be host:port pairs with commas between, such as zk1:2181,zk2:2181');
  }
}

export const retentionKeys = {
  enabled: boolean(key('enabled'), false, 'Lets the cleaner delete. Dry runs and manual deletes work without it.'),
  cron: text(key('cron'), '0 0 * * * *', 'When a pass starts. `-` allows manual passes only.', checkCron),
  zoneId: text(key('zone'), 'UTC', "The time zone of the cleaner's cron.", parseZone),
  retentionDays: decimal(key('retention-days'), 30, 'Days to keep a finished workflow that no rule matches.', days),
  catchUpDays: integer(key('catch-up-days'), 7, 'One-day buckets that a pass walks back from the cut-off.', {
    max: 3650,
  }),
  sweepOlder: boolean(key('sweep-older'), true, 'After those, walks one open bucket of everything older.'),
  batchSize: integer(key('batch-size'), 1000, 'Candidates in a batch.', { min: 1, max: 10_000 }),
  batchPause: duration(key('batch-pause'), '1s', 'The pause between the batches of a bucket.'),
  maxIterationsPerDay: integer(key('max-iterations-per-day'), 100, 'The most batches of one bucket in one pass.', {
    min: 1,
  }),
  archiveDirectory: optionalText(
    key('archive-directory'),
    'Workflows are written here before they are deleted.',
    checkFolder,
  ),
  archiveUrl: optionalText(
    key('archive-url'),
    'Or to this `s3://bucket/prefix`, with the standard AWS credentials and region.',
    checkBucketUrl,
  ),
  archiveEndpoint: optionalText(
    key('archive-endpoint'),
    'The URL of an S3-compatible store, such as MinIO.',
    checkEndpoint,
  ),
  auditRetentionDays: decimal(
    key('audit-retention-days'),
    365,
    'Days to keep audit entries; 0 keeps them forever.',
    days,
  ),
  lockType: choice(
    key('lock-type'),
    ['database', 'local', 'noop', 'redis', 'zookeeper'],
    'The lock that stops two nodes from cleaning at once: `database`, `redis`, `zookeeper`, `local` or `noop`.',
  ),
  lockLeaseTime: duration(
    key('lock-lease-time'),
    '2h',
    'The longest that the lock may outlive its holder. It is also freed after 30 s without a renewal.',
    {
      min: 1000,
    },
  ),
  zooKeeperServers: optionalText(
    'downbeat.zookeeper.servers',
    '`host:port` pairs with commas between, and optionally a `/chroot`, for the `zookeeper` lock.',
    checkServers,
  ),
  zooKeeperSessionTimeout: duration(
    'downbeat.zookeeper.session-timeout',
    '30s',
    "ZooKeeper frees a silent holder's lock after this long, even within its lease.",
    { min: 200, max: 3_600_000 },
  ),
};
