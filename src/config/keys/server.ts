import { isIP } from 'node:net';
import { choice, duration, integer, list, optionalText, text } from '../setting.js';

function checkHost(host: string): void {
  if (!/^[\w.:%-]+$/.test(host)) throw new Error('must be a host name or an IP address, such as 0.0.0.0 or ::1');
}

function checkAddressRange(range: string): void {
  const [, address = '', bits = 0] = /^([^/%]+)(?:\/(\d+))?$/.exec(range) ?? [];
  const family = isIP(address);
  if (family === 0 || Number(bits) > (family === 4 ? 32 : 128)) {
    throw new Error('must list IP addresses or ranges, such as 127.0.0.1,10.0.0.0/8');
  }
}

/** Returns `/a/b` for `a/b/`, and nothing for `/`. */
function parseBasePath(given = ''): string {
  const path = `/${given}`.replace(/^\/+/, '/').replace(/\/+$/, '');
  if (!/^(\/[\w~-][\w.~-]*)*$/.test(path))
    throw new Error('must be a path such as /downbeat, of letters, digits and - _ . ~');
  if (/^\/(api|api-docs|assets|health|metrics|swagger-ui)(\/|$)/.test(path)) {
    throw new Error("must not begin with one of Downbeat's own paths");
  }
  return path;
}

export const serverKeys = {
  host: text('downbeat.host', '127.0.0.1', 'The address to listen on.', checkHost),
  port: integer('downbeat.port', 8080, 'The port to listen on; 0 picks a free one.', { max: 65_535 }),
  basePath: {
    ...optionalText('downbeat.http.base-path', 'Serves the page and the API under this prefix, such as `/downbeat`.'),
    parse: parseBasePath,
  },
  trustedProxies: list(
    'downbeat.http.trusted-proxies',
    'Addresses or CIDR ranges, separated by commas. `X-Forwarded-For` and single sign-on headers count only from these.',
    checkAddressRange,
  ),
  maxBodyBytes: integer('downbeat.http.max-body-bytes', 10 * 1024 * 1024, 'The largest request body, unpacked.', {
    min: 1024,
    max: 256 * 1024 * 1024,
  }),
  maxRequests: integer(
    'downbeat.http.max-requests',
    4000,
    'Requests being served at once, long polls included; more are answered 503.',
    { min: 1 },
  ),
  clientTimeout: duration(
    'downbeat.http.client-timeout',
    '60s',
    'The longest that a client may take to send a request, or stall while reading a reply.',
    { min: 100, max: 86_400_000 },
  ),
  drainTimeout: duration('downbeat.http.drain-timeout', '10s', 'How long running requests may take when stopping.', {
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
