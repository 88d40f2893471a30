import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { entriesIn } from '../../src/cli/resources/documents.js';
import { jsonLines, yamlLines } from '../../src/cli/resources/write.js';
import { parseJson, stringifyJson } from '../../src/common/json.js';
import { testApp } from '../support/app.js';
import { commandLineOf, downbeat } from '../support/command-line.js';
import { scratchFolder } from '../support/stores.js';

const SCHEDULES = '/api/scheduler/schedules';
const input = { id: 9007199254740993n, zip: '01234', on: 'no', day: '2027-01-01', nothing: null, empty: {} };
const schedule = (name, more) => ({
  name,
  cronExpression: '0 0 2 1 1 *',
  startWorkflowRequest: { name: 'w', input },
  ...more,
});

async function fill(app) {
  await app.post('/api/metadata/taskdefs', [{ name: 'plain' }]);
  const tasks = [{ name: 'plain', taskReferenceName: 't', inputParameters: { id: '${workflow.input.id}' } }];
  await app.put(
    '/api/metadata/workflow',
    [1, 2].map((version) => ({ name: 'w', version, tasks })),
  );
  await app.put('/api/scheduler/calendars/empty', {});
  await app.post(
    SCHEDULES,
    schedule('z', { cronExpression: '@yearly', zoneId: '+02:00', paused: true, pausedReason: 'why' }),
  );
  await app.post(SCHEDULES, schedule('a', { policy: { dependsOn: [{ schedule: 'z' }], excludeCalendars: ['empty'] } }));
  await app.post(
    SCHEDULES,
    schedule('many', { cronExpression: null, cronSchedules: [{ cronExpression: '*/5 0 0 1 1 *' }] }),
  );
  await app.put(`${SCHEDULES}/a/tags`, [{ key: 'tier', value: '1' }]);
}

it.each(['all.yaml', 'all.json'])('writes %s, from which apply makes the same installation', async (name) => {
  const [source, target] = [await testApp(), await testApp()];
  await fill(source);
  const file = join(scratchFolder(), name);
  await commandLineOf(source.url).ok('export', '-o', file);
  expect((await commandLineOf(source.url).ok('apply', file)).stdout).toBe('0 created, 0 updated, 7 unchanged.\n');
  await commandLineOf(target.url).ok('apply', file);

  const unstamped = async (app) => (await app.get(SCHEDULES)).map(({ createTime, updatedTime, ...rest }) => rest);
  expect(await unstamped(target)).toEqual(await unstamped(source));
  expect(await target.get(`${SCHEDULES}/a/tags`)).toMatchObject([{ key: 'tier', value: '1' }]);
  const again = await commandLineOf(target.url).ok('export', ...(name.endsWith('json') ? ['--json'] : []));
  expect(again.stdout).toBe(readFileSync(file, 'utf8'));
});

it('writes only the kinds that are asked for, without defaults or stamps', async () => {
  const app = await testApp();
  await fill(app);
  const run = commandLineOf(app.url);
  expect((await run('export', '--only', 'calendars,tasks')).stdout).toBe(
    '---\nname: plain\nretryCount: 3\n---\nname: empty\ndates: []\n',
  );
  expect((await run('export', '--only', 'jobs')).code).toBe(2);
  expect((await run('export', '--starting-at', '2020-01-01T00:00:00Z')).stderr).toContain('must lie ahead');
});

it('pages through more schedules than a page holds', async () => {
  const app = await testApp();
  const names = Array.from({ length: 1000 }, (_, index) => `s${1000 + index}`);
  await app.post(
    '/api/scheduler/bulk/save',
    names.map((name) => schedule(name)),
  );
  const { json, stderr } = await commandLineOf(app.url, { isTTY: true }).ok('export', '--json');
  expect(json.map(({ name }) => name)).toEqual(names);
  expect(stderr).toMatch(/Reading schedules \[.*\/1000/);
});

it('writes any JSON so that it is printable and reads back the same', () => {
  const traps = [
    '<<',
    '010',
    '1e3',
    '0x1F',
    '~',
    'null',
    'y',
    '*a',
    '---',
    ' a',
    'a: b',
    'a #b',
    '',
    '1_0',
    '\n a\n',
    '.5',
  ];
  const text = fc.oneof(
    fc.constantFrom(...traps, '\ud800', '\x85', '\u2028', '\u00a0'),
    fc.string(),
    fc.string({ unit: 'binary' }),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.double({ noNaN: true, noDefaultInfinity: true }),
      fc.bigInt(),
      fc.constantFrom(null, true),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(
        text.filter((key) => key !== '__proto__'),
        tie('value'),
        { maxKeys: 3 },
      ),
    ),
  }));
  const property = fc.property(value, (generated) => {
    const data = parseJson(stringifyJson({ data: generated }));
    for (const [file, lines] of Object.entries({ 'a.yaml': yamlLines(data), 'a.json': jsonLines(data) })) {
      expect(lines.join('')).not.toMatch(/\p{Cc}/u);
      expect(stringifyJson([...entriesIn(file, lines.join('\n'))][0].value)).toBe(stringifyJson(data));
    }
  });
  fc.assert(property, { seed: 10, numRuns: 800 });
});

it('for Conductor, converts what has an exact six-field form and names the rest', async () => {
  const app = await testApp();
  await app.post(SCHEDULES, schedule('unix', { cronExpression: '30 9 * * */2', policy: { overlap: 'skip' } }));
  await app.post(
    SCHEDULES,
    schedule('quarter', { cronExpression: null, cronSchedules: [{ cronExpression: '@every 15m' }] }),
  );
  await app.post(SCHEDULES, schedule('odd', { cronExpression: '@every 90m' }));
  const { code, stdout, stderr } = await downbeat(['export', '--for-conductor', '--json', '--url', app.url]);
  expect(JSON.parse(stdout)).toMatchObject([
    { name: 'quarter', cronSchedules: [{ cronExpression: '0 */15 * * * *' }] },
    { name: 'unix', cronExpression: '0 30 9 * * 0/2' },
  ]);
  expect([code, stdout.includes('overlap')]).toEqual([1, false]);
  expect(stderr).toMatch(/unix: written without policy.*odd: '@every 90m' has no exact six-field form/s);
});
