import { choice, duration, integer, text } from '../setting.js';

function checkHost(host: string): void {
  if (!/^[\w.:%-]+$/.test(host)) throw new Error('must be a host name or an IP address, such as 0.0.0.0 or ::1');
}

export const serverKeys = {
  host: text('downbeat.host', '127.0.0.1', 'The address to listen on.', checkHost),
  port: integer('downbeat.port', 8080, 'The port to listen on; 0 picks a free one.', { max: 65_535 }),
  maxBodyBytes: integer('downbeat.http.max-body-bytes', 10 * 1024 * 1024, 'The largest request body, unpacked.', {
    min: 1024,
    max: 256 * 1024 * 1024,
  }),
  maxRequests: integer(
    'downbeat.http.max-requests',
    4000,
    'Requests in hand at once, long polls included; more are answered 503.',
    { min: 1 },
  ),
  clientTimeout: duration(
    'downbeat.http.client-timeout',
    '60s',
    'The longest that a client may take to send a request, or stall while reading a reply.',
    { min: 100, max: 86_400_000 },
  ),
  drainTimeout: duration('downbeat.http.drain-timeout', '10s', 'How long requests in hand may take when stopping.', {
    max: 86_400_000,
  }),
  clockJumpDelay: duration(
    'downbeat.clock-jump-delay',
    '24h',
    'After the clock jumps an hour or more ahead, or an outage that long, how long Downbeat must run before automatic cleaning and pruning count that time. 0 counts it at once.',
  ),
};

export const logKeys = {
  level: choice(
    'downbeat.log.level',
    ['info', 'debug', 'warn', 'error', 'silent'],
    '`debug` (every request too), `info`, `warn`, `error` or `silent`.',
  ),
  format: choice('downbeat.log.format', ['auto', 'json', 'text'], '`json`, `text`, or `auto`: text on a terminal.'),
};
