import { boolean, duration, optionalText } from '../setting.js';

function checkHosts(list: string): void {
  if (!list.split(',').every((host) => /^(\*|(\*\.)?[\w.-]+|\[[\da-f:.]+\])(:\d+)?$/i.test(host.trim()))) {
    throw new Error('must list host names without a scheme or path, such as downbeat.example.com,*.internal');
  }
}

export const authKeys = {
  keyId: optionalText('downbeat.auth.key-id', 'With the secret, turns credentials on. Recorded as who made a change.'),
  keySecret: {
    ...optionalText('downbeat.auth.key-secret', 'What clients exchange for a token. Changing it ends every token.'),
    secret: true,
  },
  tokenLifetime: duration('downbeat.auth.token-lifetime', '24h', "Conductor's SDKs renew theirs within 45 minutes.", {
    min: 1000,
  }),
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
