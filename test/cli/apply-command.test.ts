import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { atSuiteEnd, testApp } from '../support/app.js';
import { commandLineOf, folderOf } from '../support/command-line.js';

const SCHEDULES = '/api/scheduler/schedules';

const schedule = (name, more = '') => `name: ${name}
cronExpression: 0 0 2 1 1 *
startWorkflowRequest:
  name: billing
${more}`;
const dependent = (name, on) => schedule(name, `policy:\n  dependsOn: [${on ? `{schedule: ${on}}` : ''}]\n`);
const WORKFLOW = 'name: billing\ntasks:\n  - name: bill\n    taskReferenceName: bill\n';

const FILES = {
  'a-report.yaml': `${dependent('report', 'nightly')}---\n${schedule('nightly', 'policy: {excludeCalendars: [holidays]}\ntags: [{key: team, value: payments}]')}`,
  'definitions/billing.YML': WORKFLOW,
  'definitions/tasks.json': '[{"name": "bill", "retryCount": 5},\n\t{"name": "mail", "ownerEmail": "a@example.com"}]',
  'holidays.yaml': 'name: holidays\ndates: [2027-12-25]\nranges:\n  - {from: 2027-08-01, to: 2027-08-14}\n',
  'README.md': 'Not for apply: {',
  '.github/ci.yaml': 'on: push',
};

async function setUp(options) {
  const app = await testApp(options);
  const run = commandLineOf(app.url);
  const apply = async (files, ...flags) => {
    const folder = folderOf(typeof files === 'string' || Buffer.isBuffer(files) ? { 'a.yaml': files } : files);
    const result = await run('apply', folder, ...flags);
    return Object.assign(result, { stderr: result.stderr.replaceAll(`${folder}/`, '') });
  };
  return { app, run, apply, held: (name) => app.get(`${SCHEDULES}/${name}`) };
}

it('saves a folder of every kind in an order that works, and finds nothing to do the second time', async () => {
  const { app, apply, held } = await setUp();
  expect(await apply(FILES)).toMatchObject({ code: 0, stdout: expect.stringContaining('6 created'), stderr: '' });
  expect((await held('report')).policy.dependsOn).toEqual([{ schedule: 'nightly' }]);
  expect(await app.get(`${SCHEDULES}/nightly/tags`)).toMatchObject([{ key: 'team', value: 'payments' }]);
  expect((await app.get('/api/scheduler/calendars/holidays')).dates).toEqual(['2027-12-25']);
  expect((await app.get('/api/metadata/taskdefs/bill')).retryCount).toBe(5);
  expect((await apply(FILES)).stdout).toBe('0 created, 0 updated, 6 unchanged.\n');
});

it('shows a diff in a dry run, and changes nothing', async () => {
  const { app, apply, held } = await setUp();
  expect((await apply(FILES, '--dry-run', '--json')).json.changes).toHaveLength(6);
  expect([await app.get(SCHEDULES), await app.get('/api/metadata/taskdefs')]).toEqual([[], []]);

  await apply(schedule('nightly'));
  expect((await apply(schedule('nightly').replace('0 0 2', '0 0 3'), '--dry-run')).stdout).toContain(
    'update schedule nightly\n  name: nightly\n- cronExpression: 0 0 2 1 1 *\n+ cronExpression: 0 0 3 1 1 *\n',
  );
  expect((await held('nightly')).cronExpression).toBe('0 0 2 1 1 *');
});

it("leaves an operator's pause alone, whatever the file says", async () => {
  const { run, apply, held } = await setUp();
  await apply(schedule('nightly'));
  await run.ok('schedule', 'pause', 'nightly', '--reason', 'incident');
  for (const [index, more] of ['', 'paused: false', 'paused: true\npausedReason: other'].entries()) {
    await apply(schedule('nightly', `description: v${index}\n${more}`));
    expect(await held('nightly')).toMatchObject({ description: `v${index}`, paused: true, pausedReason: 'incident' });
  }
  expect((await apply(schedule('nightly'))).stderr).toContain('nightly stays paused (incident)');
});

it('keeps a zone, a policy and tags that the file leaves out, and replaces those that it gives', async () => {
  const { app, apply, held } = await setUp();
  const tags = async () => (await app.get(`${SCHEDULES}/nightly/tags`)).map(({ key, value }) => `${key}:${value}`);
  await apply(schedule('nightly', 'zoneId: Asia/Tokyo\npolicy: {overlap: skip}\ntags: [{key: a, value: x}, {key: b}]'));
  expect((await apply(schedule('nightly', 'description: new'))).stderr).toContain('keeps its policy');
  expect(await held('nightly')).toMatchObject({ zoneId: 'Asia/Tokyo', policy: { overlap: 'skip' } });
  expect(await tags()).toEqual(['a:x', 'b:']);

  await apply(schedule('nightly', 'policy: {}\ntags: [{key: a, value: z}]'));
  expect([(await held('nightly')).policy ?? {}, await tags()]).toEqual([{}, ['a:z']]);
});

it('turns a dependency round in one go, and sees a cycle that passes through the server', async () => {
  const { apply } = await setUp();
  await apply({ 'a.yaml': dependent('a', 'b'), 'b.yaml': dependent('b') });
  expect((await apply({ '1.yaml': dependent('b', 'a'), '2.yaml': dependent('a') })).stdout).toContain('2 updated');
  expect((await apply(dependent('a', 'b'))).stderr).toMatch(
    /a.yaml:6: policy.dependsOn: makes a cycle: (a -> b -> a|b -> a -> b)/,
  );
});

it('takes a reply of the API as a file, from standard input', async () => {
  const { app, run, apply } = await setUp();
  await apply(FILES);
  const stdin = (await run('schedule', 'list', '--json')).stdout;
  expect((await commandLineOf(app.url, { stdin })('apply', '-')).stdout).toBe('0 created, 0 updated, 2 unchanged.\n');
});

it('checks a workflow against the template of a task definition that is not saved yet', async () => {
  const { apply } = await setUp();
  const workflow = 'name: w\ntasks: [{name: pick, taskReferenceName: pick, type: JSON_JQ_TRANSFORM}]\n';
  expect((await apply(workflow)).code).toBe(2);
  expect((await apply(`${workflow}---\nname: pick\ninputTemplate: {queryExpression: .a}`)).code).toBe(0);
});

describe('YAML', () => {
  const atEnd = atSuiteEnd();
  let shared: Promise<object> | undefined;
  const server = () => {
    shared ??= setUp({ atEnd });
    return shared;
  };
  const withInput = (input) => schedule('nightly', `  input: ${input}\n`);
  const inputAfter = async (file) => {
    const { apply, held } = await server();
    expect(await apply(file)).toMatchObject({ code: 0 });
    return (await held('nightly')).startWorkflowRequest.input;
  };

  it.each([
    ['{id: 9223372036854775807, n: 7}', { id: 9223372036854775807n, n: 7 }],
    ['{on: no, day: 2027-01-01, at: 12:30, yes: true}', { on: 'no', day: '2027-01-01', at: '12:30', yes: true }],
    ['{1.0: a, null: b, zip: "01234"}', { '1.0': 'a', null: 'b', zip: '01234' }],
    ['{a: &base {x: 1, y: 2}, b: {<<: *base, y: 3}}', { a: { x: 1, y: 2 }, b: { x: 1, y: 3 } }],
  ])('gives the input %s its plain meaning, whatever version it declares', async (text, input) => {
    expect(await inputAfter(withInput(text))).toEqual(input);
    expect(await inputAfter(`%YAML 1.1\n---\n${withInput(text)}`)).toEqual(input);
  });

  it.each([
    ['a byte order mark and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['empty documents', (text) => `---\n# first\n---\n${text}\n---\n`],
  ])('is read the same with %s', async (form, saved) => {
    const input = { form, note: 'é\nb\n' };
    expect(await inputAfter(saved(withInput(`\n    form: ${form}\n    note: |\n      é\n      b`)))).toEqual(input);
  });

  const cron = (text) => schedule('x').replace('0 0 2 1 1 *', text);
  it.each([
    [cron('*/5 * * * * *'), /^a.yaml:2: .*must be in quotes/],
    [cron('* * * * * *'), /^a.yaml:2: .*must be in quotes/],
    [cron('@daily'), /^a.yaml:2: .*must be in quotes/],
    [cron('0 2 * * * backup.sh'), /^a.yaml:2: cronExpression: .*keep only '0 2 \* \* \*'/],
    [cron('0 0 0 30 2 *'), /^a.yaml:2: cronExpression: this cron never fires/],
    [schedule('2027'), /^a.yaml:1: name: must be text; put it in quotes/],
    [schedule('x', 'zoneId: Europe/Berln'), /^a.yaml:5: zoneId: .*'Europe\/Berlin'/],
    [schedule('x', 'timezone: UTC'), /^a.yaml:5: timezone: unknown key; did you mean zoneId\?/],
    [schedule('x', '  inptu: {}'), /^a.yaml:5: startWorkflowRequest.inptu: unknown key; did you mean input\?/],
    [schedule('x', 'paused: no'), /^a.yaml:5: paused: must be true or false/],
    [schedule('x', 'scheduleEndTime: 2028-01-01'), /^a.yaml:5: scheduleEndTime: .*with an offset/],
    [schedule('x', 'name: y'), /^a.yaml:5: Map keys must be unique/],
    [
      schedule('x', 'policy:\n  excludeCalendars:\n    - holiday'),
      /^a.yaml:7: .*no calendar 'holiday' is in the files/,
    ],
    [dependent('x', 'nighty'), /^a.yaml:6: .*no schedule 'nighty'/],
    [dependent('x', 'x'), /^a.yaml:6: .*cycle: x -> x/],
    [`${schedule('x')}---\n${schedule('x')}`, /^a.yaml:6: name: schedule x is also declared at a.yaml:1/],
    [withInput('{zip: 01234}'), /^a.yaml:5: 01234 would lose its leading zero/],
    [withInput('{zip:\u00A01}'), /^a.yaml:5: this has a no-break space/],
    [withInput('{n: .inf}'), /^a.yaml:5: startWorkflowRequest.input.n: /],
    [withInput('{__proto__: {}}'), /^a.yaml:5: .*__proto__/],
    [withInput('{secret: !Ref key}'), /^a.yaml:5: Unresolved tag/],
    [withInput('&loop {again: *loop}'), /^a.yaml:5: .*nested more than/],
    [Buffer.from(schedule('x', 'description: café'), 'latin1'), /^a.yaml:5: this is not UTF-8/],
    [`${WORKFLOW}    optinal: true`, /^a.yaml:5: tasks.0.optinal: unknown key; did you mean optional\?/],
    [`${WORKFLOW}  - {name: b, taskReferenceName: bill}`, /^a.yaml:5: tasks.1.taskReferenceName: must be unique/],
    ['name: t\nretryCount: 1\ntimeoutSeconds: 60', /^a.yaml:1: responseTimeoutSeconds: is 3600/],
    ['name: c\ndates:\n  - 2027-02-30', /^a.yaml:3: dates.0: must be a real date/],
    ['apiVersion: v1', /^a.yaml:1: cannot tell what this is/],
    [{ 'a.json': '{"name": "t",\n// why\n"retryCount": 1}' }, /^a.json:2: not valid JSON/],
  ])('that is wrong is refused by file and line, and nothing changes (case %#)', async (wrong, message) => {
    const { app, apply } = await server();
    const files = typeof wrong === 'string' || Buffer.isBuffer(wrong) ? { 'a.yaml': wrong } : wrong;
    const { code, stderr } = await apply({ '0-good.yaml': 'name: good\nretryCount: 1', ...files });
    expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
    expect(await app.get('/api/metadata/taskdefs')).toEqual([]);
  });

  it('has all of its mistakes reported at once, and a missing file too', async () => {
    const { run } = await server();
    const folder = folderOf({ 'a.yaml': cron('x'), 'b.yaml': '[' });
    const { stderr } = await run('apply', folder, join(folder, 'c.yaml'));
    expect(stderr).toMatch(/b.yaml:1: .*c.yaml: no such file.*a.yaml:2: .*3 problems/s);
    expect((await run('apply', folderOf({ 'empty.yaml': '' }))).stderr).toContain('found nothing to apply');
  });

  it('may have unknown keys in a definition with --allow-unknown-keys', async () => {
    const { app, apply } = await server();
    await apply(`${WORKFLOW}costCentre: 7`, '--allow-unknown-keys');
    expect((await app.get('/api/metadata/workflow/billing')).costCentre).toBe(7);
  });
});
