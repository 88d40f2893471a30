import { Ajv } from 'ajv';
import { expect, it } from 'vitest';
import { testApp } from '../support/app.js';
import { commandLineOf, downbeat, folderOf } from '../support/command-line.js';
import { ManualClock } from '../support/manual-clock.js';

const SCHEDULES = '/api/scheduler/schedules';
const schedule = (name, more = '') =>
  `---\nname: ${name}\ncronExpression: 0 0 2 1 1 *\nstartWorkflowRequest: {name: w}\n${more}\n`;
const WORKFLOW = '---\nname: w\ntasks: [{name: n, taskReferenceName: n, type: NOOP}]\n';
const CALENDAR = '---\nname: off\ndates: [2027-12-25]\n';

async function setUp(options) {
  const app = await testApp(options);
  const run = commandLineOf(app.url);
  const withFile =
    (command) =>
    (text, ...flags) =>
      run(command, folderOf({ 'a.yaml': text }), ...flags);
  const names = async () => (await app.get(SCHEDULES)).map(({ name }) => name);
  return {
    app,
    run,
    apply: withFile('apply'),
    diff: withFile('diff'),
    names,
    stored: (name) => app.get(`${SCHEDULES}/${name}?withTags=true`),
  };
}
const A = ['--owner', 'team-a'];
const B = ['--owner', 'team-b'];

it("rolls back with the files, and ends the files' pause but not an operator's", async () => {
  const { run, apply, diff, stored } = await setUp({
    settings: { 'conductor.scheduler.scheduler-time-zone': 'Europe/Paris' },
  });
  const plain = WORKFLOW + schedule('s');
  const changed =
    WORKFLOW +
    schedule('s', 'zoneId: Asia/Tokyo\npolicy: {maxRuns: 3}\ntags: [{key: k}]\npaused: true\npausedReason: files');
  await apply(plain, ...A);
  const { updatedTime, ...original } = await stored('s');
  expect(await diff(plain, ...A)).toMatchObject({ code: 0, stderr: '' });
  await apply(changed, ...A);
  expect((await diff(changed, ...A)).code).toBe(0);
  expect(await diff(plain, ...A)).toMatchObject({ code: 7, stdout: expect.stringContaining('+ zoneId: Europe/Paris') });
  expect(await stored('s')).toMatchObject({ paused: true, managedBy: 'team-a', tags: [{ key: 'k' }] });
  await apply(plain, ...A);
  expect(await stored('s')).toEqual({ ...original, updatedTime: expect.any(Number) });

  await apply(changed, ...A);
  await run.ok('schedule', 'pause', 's', '--reason', 'incident');
  for (const files of [plain, changed, plain]) await apply(files, ...A);
  expect(await stored('s')).toMatchObject({ zoneId: 'Europe/Paris', paused: true, pausedReason: 'incident' });
  expect(await diff(plain, ...A)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('stays paused (incident)'),
  });
});

it("refuses another owner's resources unless forced, and changes nothing", async () => {
  const { app, apply, names, stored } = await setUp();
  await apply(WORKFLOW + CALENDAR + schedule('s'), ...A);
  expect((await apply(WORKFLOW, ...B)).stdout).toContain('1 unchanged');
  for (const theirs of [schedule('s'), CALENDAR, `${WORKFLOW}description: mine\n`]) {
    const refused = await apply(schedule('new') + theirs, ...B);
    expect(refused).toMatchObject({
      code: 4,
      stderr: expect.stringMatching(/a.yaml:\d+: .* managed by 'team-a'; --force/),
    });
  }
  expect(await names()).toEqual(['s']);
  expect((await app.call('POST', `${SCHEDULES}?owner=team-b`, await stored('s'))).status).toBe(409);
  expect(await apply(schedule('s', 'description: by hand'))).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("managed by 'team-a'"),
  });
  expect((await stored('s')).managedBy).toBe('team-a');
  expect((await apply(WORKFLOW + schedule('s'), ...B, '--force')).stdout).toContain('2 updated');
  expect([(await stored('s')).managedBy, await app.get('/api/changes/owners')]).toEqual([
    'team-b',
    [{ kind: 'workflow', name: 'w', owner: 'team-b' }],
  ]);
});

it("prunes only the owner's schedules and calendars, and only when nothing else needs them", async () => {
  const { app, apply, diff, names } = await setUp();
  const chain =
    schedule('up', 'policy: {excludeCalendars: [off]}') + schedule('down', 'policy: {dependsOn: [{schedule: up}]}');
  await apply(WORKFLOW + CALENDAR + chain + schedule('kept'), ...A);
  await apply(schedule('theirs', 'policy: {dependsOn: [{schedule: up}]}'), ...B);
  await apply(schedule('by-hand'));
  expect((await apply(schedule('kept'), '--prune')).stderr).toContain('--prune needs --owner');
  expect(await apply('', ...A, '--prune')).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') });
  expect(await apply(schedule('kept'), ...A, '--prune')).toMatchObject({
    code: 4,
    stderr: expect.stringContaining("'theirs' uses it"),
  });

  await apply(schedule('theirs'), ...B);
  expect(await diff(schedule('kept'), ...A, '--prune')).toMatchObject({
    code: 7,
    stdout: expect.stringContaining('3 to delete'),
  });
  expect(await apply(schedule('kept'), ...A, '--prune')).toMatchObject({
    stderr: expect.stringContaining('Will delete calendar off'),
    stdout:
      'deleted schedule down\ndeleted schedule up\ndeleted calendar off\n0 created, 0 updated, 3 deleted, 1 unchanged.\n',
  });
  await apply('', ...A, '--prune', '--force');
  expect([await names(), await app.get('/api/metadata/workflow/names')]).toEqual([['by-hand', 'theirs'], ['w']]);
});

it('disowns each kind of resource, which then stays as it is and is free for another owner', async () => {
  const { app, run, apply, stored } = await setUp();
  const files = `${WORKFLOW + CALENDAR + schedule('s', 'paused: true')}---\nname: t\nretryCount: 1\n---\nrules: []`;
  await apply(files, ...A);
  const resources = [['schedule', 's'], ['calendar', 'off'], ['workflow', 'w'], ['task', 't'], ['rules']];
  for (const resource of resources) {
    await run.ok('disown', ...resource);
    const [entry] = (await app.get('/api/changes?size=1')).results;
    expect([entry.kind, entry.before.managedBy, entry.after.managedBy]).toEqual([resource[0], 'team-a', undefined]);
    expect(await run('disown', ...resource)).toMatchObject({ code: 3, stderr: expect.stringContaining('no owner') });
  }
  expect((await run('disown', 'schedule')).code).toBe(2);
  expect((await apply('', ...A, '--prune', '--force')).stdout).toContain('0 deleted');
  expect(await stored('s')).toMatchObject({ paused: true });
  expect(await stored('s')).not.toHaveProperty('pausedByOwner');
  expect((await apply(files, ...B)).stdout).toContain('5 updated');
});

it('says that a reverted version of a definition is still the latest', async () => {
  const { apply } = await setUp();
  expect((await apply(`${WORKFLOW}version: 2\n${WORKFLOW}`, ...A)).stderr).toBe('');
  expect(await apply(WORKFLOW, ...A, '--prune', '--strict')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('also has the later workflow w (version 2)'),
  });
});

it('applies retention rules, but those that make more workflows deletable only with --force', async () => {
  const clock = new ManualClock(Date.now());
  const { app, run, apply, diff } = await setUp({ clock });
  const rules = (days) => `---\nrules:\n  - workflow: w\n    days: ${days}\n`;
  expect((await apply(WORKFLOW + rules(90), ...A)).code).toBe(0);
  await app.post('/api/workflow', { name: 'w' });
  clock.advance(10 * 86_400_000);
  expect(await apply(rules(5), ...A)).toMatchObject({
    code: 4,
    stderr: expect.stringContaining('make 1 more workflow deletable'),
  });
  expect((await diff(rules(5), ...A)).code).toBe(7);
  for (const flags of [B, []]) expect((await apply(rules(100), ...flags)).stderr).toContain("managed by 'team-a'");
  expect((await apply(`${rules(90)}  - {workflow: w, days: 1}`, ...A)).stderr).toMatch(/a.yaml:5: rules.1.workflow: /);
  await apply(WORKFLOW, ...A, '--prune');
  expect((await run('export', '--only', 'rules')).stdout).toBe(rules(90));
  expect((await run('export')).stdout).not.toContain('rules');
  await apply(rules(5), ...A, '--force');
  expect(await app.get('/api/retention/rules')).toEqual([{ workflow: 'w', days: 5 }]);
});

it('warns of an unknown key in a definition, and refuses one that looks misspelt', async () => {
  const { apply } = await setUp();
  expect((await apply(`${WORKFLOW}label: x`, '--strict')).code).toBe(2);
  expect(await apply(`${WORKFLOW}label: x`)).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/a.yaml:4: label: unknown key/),
  });
  for (const key of ['timeout', 'timeout_seconds', 'TimeoutSecond'])
    expect(await apply(`${WORKFLOW}${key}: 5`)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/did you mean timeout/),
    });
  expect((await apply(schedule('s', 'label: x'))).code).toBe(2);
});

it('shows the log of a deleted schedule, and brings the schedule back', async () => {
  const { run, apply, stored } = await setUp();
  for (const zone of ['UTC', 'Asia/Tokyo']) await apply(WORKFLOW + schedule('s', `zoneId: ${zone}`));
  await run.ok('schedule', 'delete', 's');
  expect((await run.ok('schedule', 'log', 's')).stdout).toMatch(
    /^REVISION.*\n3 .* delete .*\n2 .* update .*\n1 .* create .*127.0.0.1\n$/,
  );
  expect((await run.ok('schedule', 'log', 's', '--diff')).stdout).toMatch(
    /revision 2: update.*- zoneId: UTC\n\+ zoneId: Asia\/Tokyo/s,
  );
  expect([
    (await run('schedule', 'log', 'typo')).code,
    (await run('schedule', 'rollback', 's', '--to', 9)).code,
  ]).toEqual([3, 3]);
  await run.ok('schedule', 'rollback', 's', '--to', 2);
  expect((await stored('s')).zoneId).toBe('Asia/Tokyo');
});

it('round-trips every policy field, and has a JSON Schema that accepts an export and refuses mistakes', async () => {
  const { run, apply, diff } = await setUp();
  const policy = {
    overlap: 'skip',
    catchUpWindow: '1h',
    daylightSaving: 'once',
    jitterMaxMs: 0,
    excludeCalendars: ['off'],
    onExcluded: 'next',
    inputs: { day: { from: 'slot', add: '-1d', format: 'yyyy-MM-dd' } },
    pauseAfterFailures: 3,
    succeedWithin: '2h',
    alertChannels: [],
    maxRuns: 9,
    timeout: '1h',
    concurrency: { group: 'g', limit: 2 },
    dependsOn: [],
  };
  const files = [
    WORKFLOW,
    '---\nname: off\nweekdays: [sunday, SAT]\ndates: [{date: 2027-12-25, name: Christmas}, 2027-01-01]\n',
    schedule('s', `policy: ${JSON.stringify(policy)}\ntags: [{key: k}]\nscheduleEndTime: 2099-01-01T00:00:00Z`),
    '---\nname: t\nretryCount: 1\n---\nrules: [{workflow: w, days: 99}]',
  ].join('');
  expect(await apply(files, ...A)).toMatchObject({ code: 0 });
  expect(await diff(files, ...A)).toMatchObject({ code: 0 });
  const all = (await run.ok('export', '--json', '--only', 'tasks,workflows,calendars,schedules,rules')).json;
  const isValid = new Ajv({ strict: false, validateFormats: false }).compile((await downbeat(['schema'])).json);
  expect([all.length, isValid(all), isValid.errors]).toEqual([5, true, null]);
  const [task, workflow, calendar, saved, rules] = all;
  expect(saved.policy).toEqual(policy);
  expect(await diff(JSON.stringify(all), ...A)).toMatchObject({ code: 0 });
  expect(isValid({ name: 'short', cronExpression: '@daily', startWorkflowRequest: { name: 'w' } })).toBe(true);
  const mistakes = [
    { ...task, retryCount: 'many' },
    { ...workflow, tasks: [{ name: 'no reference' }] },
    { ...calendar, name: undefined },
    { ...saved, timezone: 'UTC' },
    { ...saved, startWorkflowRequest: undefined },
    { ...saved, policy: { overlap: 'never' } },
    { rules: [{ ...rules.rules[0], days: -1 }] },
  ];
  expect(mistakes.filter((mistake) => isValid(mistake))).toEqual([]);
});
