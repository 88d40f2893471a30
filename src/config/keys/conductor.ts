import { boolean, duration, integer, optionalText } from '../setting.js';

function checkApiUrl(text: string): void {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new Error('must be an http:// or https:// URL, such as http://conductor:8080/api');
  }
  if (url.username || url.password) {
    throw new Error('must not hold credentials; set downbeat.conductor.key-id and downbeat.conductor.key-secret');
  }
  if (url.search || url.hash) throw new Error('must not have a query or a fragment');
}

export const conductorKeys = {
  url: {
    ...optionalText('downbeat.conductor.url', 'The API of a Conductor server to attach to.', checkApiUrl),
    secret: true,
  },
  keyId: optionalText('downbeat.conductor.key-id', 'The key that Downbeat exchanges for a token of that server.'),
  keySecret: { ...optionalText('downbeat.conductor.key-secret', 'The secret of that key.'), secret: true },
  caFile: optionalText('downbeat.conductor.ca-file', "A PEM file to verify that server's certificate with."),
  concurrency: integer('downbeat.conductor.concurrency', 16, 'Starts that one node sends at a time.', {
    min: 1,
    max: 500,
  }),
  connectTimeout: duration('downbeat.conductor.connect-timeout', '5s', 'The longest wait for a connection.', {
    min: 100,
    max: 600_000,
  }),
  requestTimeout: duration(
    'downbeat.conductor.request-timeout',
    '10s',
    "The longest wait for the reply to a start or a look-up. The cleaner's calls get six times as long.",
    { min: 100, max: 600_000 },
  ),
  settlingTime: duration(
    'downbeat.conductor.settling-time',
    '30s',
    'How long look-ups must find nothing before a start whose reply was lost is sent again.',
    { min: 100, max: 1_800_000 },
  ),
  indexQueueSize: integer(
    'downbeat.conductor.index-queue-size',
    100,
    "Index entries that may await removal at a time. Keep it within Conductor's `asyncWorkerQueueSize`.",
    { min: 1, max: 100_000 },
  ),
  deleteIndexOnly: boolean(
    'downbeat.conductor.delete-index-only',
    false,
    'Lets the cleaner delete workflows that Conductor has archived, whose only copy is in its index.',
  ),
};
