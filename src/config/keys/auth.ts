import { ROLES, type Role } from '../../wire/access.js';
import { boolean, choice, duration, list, optionalText, type Setting } from '../setting.js';

function checkHosts(list: string): void {
  if (!list.split(',').every((host) => /^(\*|(\*\.)?[\w.-]+|\[[\da-f:.]+\])(:\d+)?$/i.test(host.trim()))) {
    throw new Error('must list host names without a scheme or path, such as downbeat.example.com,*.internal');
  }
}

export const authKeys = {
  keyId: optionalText(
    'downbeat.auth.key-id',
    'The id of a key with the `admin` role. Setting any key turns credentials on.',
  ),
  keySecret: {
    ...optionalText(
      'downbeat.auth.key-secret',
      "That key's secret, which clients exchange for a token. Changing it ends the key's tokens.",
    ),
    secret: true,
  },
  tokenLifetime: duration(
    'downbeat.auth.token-lifetime',
    '24h',
    "How long a token is valid. Conductor's SDKs renew their tokens within 45 minutes.",
    {
      min: 1000,
    },
  ),
  allowUnauthenticated: boolean(
    'downbeat.auth.allow-unauthenticated',
    false,
    'Listen on an address other than loopback without credentials.',
  ),
  openMetrics: boolean('downbeat.auth.open-metrics', false, 'Serve `/metrics` without a token, for Prometheus.'),
  allowedHosts: optionalText(
    'downbeat.auth.allowed-hosts',
    'Further names by which clients or a proxy reach the server, separated by commas; `*.example.com` and `*` work.',
    checkHosts,
  ),
};

function optionalRole<Key extends string>(key: Key, description: string): Setting<Role | undefined, Key> {
  const role = choice(key, ROLES, description);
  return { ...role, defaultText: undefined, parse: (given) => (given ? role.parse(given) : undefined) };
}

const KEY = 'downbeat.auth.keys.NAME';

export const namedKeyKeys = {
  secret: { ...optionalText(`${KEY}.secret`, 'The secret of the key whose id is NAME.'), secret: true },
  secretFile: optionalText(`${KEY}.secret-file`, 'A file that holds the secret instead. A change needs no restart.'),
  role: optionalRole(`${KEY}.role`, '`viewer`, `worker`, `operator` or `admin`. Required.'),
};

function checkHeaderName(name: string): void {
  if (!/^[\w-]+$/.test(name)) throw new Error('must be the name of a header, such as X-Forwarded-User');
}

const PROXY = 'downbeat.auth.proxy';
const groupsOf = <Name extends Role>(role: Name): Setting<string[], `${typeof PROXY}.${Name}-groups`> =>
  list(`${PROXY}.${role}-groups`, `Groups whose members get the \`${role}\` role, separated by commas.`);

export const proxyUserKeys = {
  userHeader: optionalText(
    `${PROXY}.user-header`,
    'Turns single sign-on on: the header in which a trusted proxy names the user.',
    checkHeaderName,
  ),
  groupsHeader: optionalText(
    `${PROXY}.groups-header`,
    "The header that lists the user's groups, separated by commas.",
    checkHeaderName,
  ),
  viewer: groupsOf('viewer'),
  worker: groupsOf('worker'),
  operator: groupsOf('operator'),
  admin: groupsOf('admin'),
  defaultRole: optionalRole(
    `${PROXY}.default-role`,
    'The role of a user in none of those groups. By default they get none.',
  ),
};
