import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { settingsPage } from '../../scripts/settings-page.mjs';
import { settingsOf } from '../../src/cli/commands/settings-options.js';
import { relaxed } from '../../src/config/entry.js';
import { loadSettings } from '../../src/config/load.js';
import { allSettings, settingGroups, settingsFrom } from '../../src/config/settings.js';
import { scratchFolder } from '../support/stores.js';

function fromFile(name, content, others = {}) {
  const file = join(scratchFolder(), name);
  writeFileSync(file, content);
  return loadSettings({ files: [file], ...others });
}
const set = (key, text) => ({ flags: [{ key, text, origin: '--set' }] });

const SAMPLE = `conductor.scheduler.enabled=true
conductor.scheduler.polling-thread-count=1
conductor.scheduler.polling-interval=100
conductor.scheduler.poll-batch-size=5
conductor.scheduler.scheduler-time-zone=UTC
conductor.scheduler.archival-max-records=5 # Keep last 5 per schedule
conductor.scheduler.archival-max-record-threshold=10
conductor.scheduler.user-cache-expire-after-write-seconds=120 # Redis cache TTL
`;

test("Conductor's sample block loads as it stands, and says what the defaults are", () => {
  expect(fromFile('a.properties', SAMPLE)).toEqual({ settings: settingsFrom(), warnings: [] });
});

test('flags beat the environment, which beats the file', () => {
  const file = 'downbeat.port=1\ndownbeat.host=file\ndownbeat.log.level=warn';
  const environment = { DOWNBEAT_PORT: '2', DOWNBEAT_HOST: 'environment' };
  const { settings } = fromFile('a.properties', file, { environment, ...set('downbeat.port', '3') });
  expect([settings.server.port, settings.server.host, settings.log.level]).toEqual([3, 'environment', 'warn']);
});

test.each([
  ['a.properties', 'downbeat.database.queryTimeout = PT2H'],
  ['a.properties', 'Downbeat.Database.query_timeout: 2h   # long  '],
  ['a.properties', 'downbeat.database.query-timeout=\\\n  ${NOT_SET:7200000}'],
  ['a.yml', 'downbeat:\n  database:\n    queryTimeout: 2h # long\n  log:\n'],
  ['a.YAML', 'downbeat.database:\n  query-timeout: "${LIMIT}"'],
  ['a.yml', 'x: &x {query-timeout: 2h, pool-size: 10}\ndownbeat: {database: {<<: *x}}'],
  ['a.yml', 'downbeat.database.query-timeout: 2h\n---\nspring.config.activate.on-profile: dev\ndownbeat.port: 1'],
  [
    'a.properties',
    'downbeat.database.query-timeout=2h\r\n#---\r\nspring.config.activate.on-profile=dev\r\ndownbeat.port=1',
  ],
])('%s with %j sets two hours', (name, content) => {
  expect(fromFile(name, content, { environment: { LIMIT: '120m' } })).toEqual({
    settings: settingsFrom({ 'downbeat.database.query-timeout': '2h' }),
    warnings: [],
  });
});

test.each(['DOWNBEAT_DATABASE_POOL_SIZE', 'DOWNBEAT_DATABASE_POOLSIZE'])('%s is read', (name) => {
  expect(loadSettings({ environment: { [name]: '7' } }).settings.database.poolSize).toBe(7);
});

test("Conductor's name for the jitter is an alias", () => {
  const { settings } = loadSettings(set('conductor.scheduler.maxScheduleJitterMs', '700'));
  expect(settings).toEqual(settingsFrom({ 'conductor.scheduler.jitter-max-ms': 700 }));
  expect(settings).not.toEqual(settingsFrom());
});

describe.each([
  ['a.properties', 'downbeat.port=7\n\n# é\ndownbeat.auth.key-id=René\n'],
  ['a.yml', 'downbeat:\n  port: 7\n\n  # é\n  auth:\n    key-id: René\n'],
])('%s', (name, text) => {
  const utf16 = (content) => Buffer.from(content, 'utf16le');
  test.each([
    ['a byte order mark', `\uFEFF${text}`],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['UTF-16', utf16(`\uFEFF${text}`)],
    ['UTF-16 without a mark', utf16(text)],
    ['big-endian UTF-16', utf16(`\uFEFF${text}`).swap16()],
    ['Latin-1', Buffer.from(text, 'latin1')],
  ])('reads the same with %s', (_, content) => {
    expect(fromFile(name, content).settings).toEqual(
      settingsFrom({ 'downbeat.port': 7, 'downbeat.auth.key-id': 'René' }),
    );
  });
});

test('text in YAML stays as it was typed', () => {
  const { auth } = fromFile('a.yml', 'downbeat.auth: {key-id: 007, key-secret: 1e3, allowed-hosts: [a, b]}').settings;
  expect(auth).toMatchObject({ keyId: '007', keySecret: '1e3', allowedHosts: 'a,b' });
});

test.each([
  [
    'a.properties',
    '\nconductor.scheduler.enabeld=true',
    /enabeld \(.*a.properties line 2\).*conductor.scheduler.enabled\?/,
  ],
  ['a.yml', 'downbeat:\n  database:\n    poolsise: 3', /poolsise \(.*a.yml line 3\).*downbeat.database.pool-size\?/],
  ['a.properties', 'conductor.workflowHistoryCleanup.retention=3', /retention \(.*line 1\) is not a setting/],
  [
    'a.properties',
    'downbeat.port=70000\ndownbeat.host=',
    /port \(.*line 1\) is "70000": must be at most 65535\n.*host/,
  ],
  ['a.properties', 'downbeat.auth.key-secret=${NOT_SET}', /needs the environment variable NOT_SET/],
  ['a.yml', 'downbeat:\n\tport: 1', /line 2 is not valid YAML/],
  ['a.yml', 'downbeat.port=1', /is not "key: value" YAML/],
  ['a.yml', 'a: &a {b: *a}', /nests too much/],
  ['a.conf', 'downbeat.port=1', /must end in .properties/],
])('%s with %j stops start-up', (name, content, message) => {
  expect(() => fromFile(name, content)).toThrow(message);
});

test('a missing file and an unknown --set key stop start-up', () => {
  expect(() => loadSettings({ files: ['absent.yml'] })).toThrow('absent.yml: there is no such file');
  expect(() => loadSettings(set('pool-size', '3'))).toThrow('Did you mean downbeat.database.pool-size?');
});

test('a key that is close to none gets the keys of its group', () => {
  expect(() => loadSettings(set('downbeat.database.schema', 'a'))).toThrow(/Its group has .*downbeat.database.url/);
});

test('the rest of a Conductor file is ignored, and what is doubtful only warns', () => {
  const lines = [
    'conductor.db.type=postgres',
    'spring.datasource.password=${NOT_SET}',
    'conductor.scheduler.initialDelayMs=15000',
    'conductor.schedular.enabled=false',
    'downbeat.port=1',
    'downbeat.port=2',
    'downbeat.auth.key-id=ops # the team',
  ];
  const environment = {
    DOWNBEAT_PROT: '3',
    DOWNBEAT_PORT: 'tcp://127.0.0.1:8080',
    DOWNBEAT_SERVICE_HOST: '127.0.0.1',
    DOWNBEAT_SERVICE_PORT_HTTP: '8080',
    DOWNBEAT_DB_PORT_5432_TCP_PROTO: 'tcp',
    CONDUCTOR_SERVER_URL: 'x',
    PATH: '/bin',
  };
  const { settings, warnings } = fromFile('a.properties', lines.join('\n'), { environment });
  expect(settings.server.port).toBe(2);
  expect(warnings).toEqual([
    expect.stringMatching(/initialDelayMs .* has no effect/),
    expect.stringMatching(/schedular.*Did you mean conductor.scheduler.enabled/),
    expect.stringMatching(/line 6\) overrides .*line 5/),
    expect.stringMatching(/DOWNBEAT_PROT \(the environment\).*downbeat.port/),
    expect.stringMatching(/key-id .* part of it/),
  ]);
});

test.each([
  ['a.properties', 'downbeat.alerts.webhook-url=hooks.example.com/hunter2'],
  ['a.properties', 'downbeat.auth.key-secrte=hunter2'],
  ['a.properties', 'downbeat.port=postgres://me:hunter2@db/downbeat'],
  ['a.yml', 'downbeat.auth.key-secret: "hunter2'],
  ['a.yml', 'downbeat.auth.key-secret: *hunter2'],
  ['a.yml', 'downbeat.auth.key-secret: !hunter2'],
  ['a.yml', 'downbeat:\n  auth:\n    key-secret: {hunter2}'],
  ['a.yml', 'downbeat:\n  auth:\n    key-secret=hunter2: 1'],
])('the message about %s with %j keeps the secret', (name, content) => {
  expect(() => fromFile(name, content)).toThrow(/^(?!.*hunter2)/s);
});

test('no two settings can be confused by relaxed spelling', () => {
  const keys = allSettings.flatMap(({ key, aliases = [] }) => [key, ...aliases]).map(relaxed);
  expect(new Set(keys).size).toBe(keys.length);
});

describe('docs/reference/settings.md', () => {
  const page = readFileSync('docs/reference/settings.md', 'utf8');

  test('is current; `npm run docs:settings` makes it so', () => {
    expect(page).toBe(settingsPage(page, settingGroups));
  });

  test('has two example files that mean the same', () => {
    const [properties, yaml] = [...page.matchAll(/```(\w+)\n(.*?)```/gs)].map(([, type, text]) =>
      fromFile(`a.${type}`, text),
    );
    expect(yaml).toEqual(properties);
    expect(yaml.settings).not.toEqual(settingsFrom());
  });
});

test('a mistake in a later document of a .properties file is reported with its line in the file', () => {
  expect(() => fromFile('a.properties', 'a=1\n#---\nb=2\n#---\n\ndownbeat.port=x')).toThrow('a.properties line 6');
});

test.each([
  ['downbeat.redis.url', 'http://:hunter2@cache'],
  ['downbeat.redis.url', 'redis://:hunter2#1@cache'],
  ['downbeat.redis.url', 'redis://:hunter2/1@cache'],
  ['downbeat.redis.url', 'redis://:hunter2@cache/first'],
  ['downbeat.database.url', 'mysql://me:hunter2@db/a'],
  ['downbeat.database.url', 'jdbc:postgresql://db/a?password=hunter2'],
  ['downbeat.database.url', 'host=db password=hunter2'],
  ['downbeat.database.url', ''],
])('%s=%s is refused by key and origin, without its password', (key, text) => {
  expect(() => loadSettings(set(key, text))).toThrow(new RegExp(`^(?!.*hunter2)${key} \\(--set\\): must be`));
});

test('an empty --conductor does not mean the built-in engine', () => {
  expect(() => settingsOf({ conductor: '' })).toThrow('--conductor is empty');
});
