import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { testApp } from '../support/app.js';
import { commandLineOf, folderOf } from '../support/command-line.js';
import { ManualClock } from '../support/manual-clock.js';

const SCHEDULES = '/api/scheduler/schedules';

async function setUp(options) {
  const clock = new ManualClock('2027-01-04T00:00:00Z');
  const app = await testApp({ clock });
  await app.put('/api/metadata/workflow', [{ name: 'billing', tasks: [{ name: 'bill', taskReferenceName: 'bill' }] }]);
  const run = commandLineOf(app.url, { now: () => clock.now(), ...options });
  const create = (name, ...flags) =>
    run('schedule', 'create', name, '--cron', '0 0 2 * * *', '--workflow', 'billing', ...flags);
  return { app, clock, run, create };
}

describe('create', () => {
  it('saves what its options say, and get shows it', async () => {
    const { app, run, create } = await setUp();
    const input = join(folderOf({ 'input.json': '\uFEFF{"account": 9007199254740993}\r\n' }), 'input.json');
    const flags = ['--zone', 'Asia/Tokyo', '--input', `@${input}`, '--overlap', 'skip', '--policy', '{"maxRuns":3}'];
    flags.push('--timeout', '2h', '--concurrency', 'team:db: 3');
    expect((await create('nightly', '--concurrency', '3')).code).not.toBe(0);
    expect(
      (await create('nightly', ...flags, '--tag', 'team:a:b', '--catch-up', '--end', '2028-01-01T00:00Z')).code,
    ).toBe(0);

    const saved = await app.get(`${SCHEDULES}/nightly`);
    expect(saved).toMatchObject({
      zoneId: 'Asia/Tokyo',
      runCatchupScheduleInstances: true,
      scheduleEndTime: Date.parse('2028-01-01'),
      policy: { overlap: 'skip', maxRuns: 3, timeout: '2h', concurrency: { group: 'team:db', limit: 3 } },
      startWorkflowRequest: { name: 'billing', input: { account: 9007199254740993n } },
    });
    expect((await run('schedule', 'get', 'nightly', '--json')).json).toEqual(saved);
    const { stdout } = await run('schedule', 'get', 'nightly');
    expect(stdout).toMatch(/Meaning +At 02:00, every day\nNext run +2027-01-05T02:00:00\+09:00/);
    expect(stdout).toMatch(/9007199254740993.*Tags +team:a:b/s);
  });

  it('saves over a schedule only with --replace', async () => {
    const { app, create } = await setUp();
    await create('nightly');
    expect((await create('nightly', '--description', 'second')).code).toBe(4);
    expect((await app.get(`${SCHEDULES}/nightly`)).description).toBeUndefined();
    expect((await create('nightly', '--description', 'second', '--replace', '--json')).json.description).toBe('second');
  });

  it('warns of daylight saving, and of a workflow that is not defined', async () => {
    const { create } = await setUp();
    const { code, stderr } = await create('nightly', '--zone', 'Europe/Berlin', '--workflow', 'biling');
    expect([code, stderr]).toEqual([
      0,
      expect.stringMatching(/does not exist.*occurs twice.*'biling' is not defined/s),
    ]);
  });

  it('refuses wrong input with exit code 2, and saves nothing', async () => {
    const { app, create } = await setUp();
    for (const [flags, message] of [
      [['--cron', '0 2 * *'], 'fields'],
      [['--cron', '0 0 0 31 4 *'], 'never'],
      [['--input', '{a:1}'], '--input: not valid JSON'],
      [['--input', '[]'], '--input: '],
      [['--policy', '{"excludeCalendars":["none"]}'], 'none'],
      [['--tag', ':x'], '--tag'],
    ]) {
      expect(await create('nightly', ...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
    }
    expect(await app.get(SCHEDULES)).toEqual([]);
  });
});

it('lists schedules in aligned columns, and filters them', async () => {
  const { app, run, create } = await setUp();
  await create('nightly', '--tag', 'team:payments');
  await create('夜間', '--paused', '--workflow', 'other');
  expect((await run('schedule', 'list')).stdout.split('\n').slice(0, 3)).toEqual([
    'NAME     CRON         ZONE  WORKFLOW  NEXT RUN              STATE',
    'nightly  0 0 2 * * *  UTC   billing   2027-01-04T02:00:00Z  active',
    expect.stringMatching(/^夜間 {5}0 0 2 \* \* \* .* paused$/),
  ]);
  const listed = async (...flags) => (await run('schedule', 'list', '--json', ...flags)).json;
  expect(await listed()).toEqual(await app.get(SCHEDULES));
  expect(await listed('--tag', 'team:payments')).toMatchObject([{ name: 'nightly' }]);
  expect(await listed('--workflow', 'other')).toMatchObject([{ name: '夜間' }]);
  expect(await listed('--paused')).toMatchObject([{ name: '夜間' }]);
});

it('pauses, resumes and deletes a schedule with an odd name', async () => {
  const { app, clock, run, create } = await setUp();
  const name = 'a/b + 100% ?#';
  const held = () => app.get(`${SCHEDULES}/${encodeURIComponent(name)}`);
  await create(name);
  await run.ok('schedule', 'pause', name, '--reason', 'a+b & c', '--for', '2h');
  expect(await held()).toMatchObject({ paused: true, pausedReason: 'a+b & c', pausedUntil: clock.now() + 7_200_000 });
  await run.ok('schedule', 'resume', name);
  expect((await held()).paused).toBe(false);
  await run.ok('schedule', 'delete', name);
  expect(await app.get(SCHEDULES)).toEqual([]);
});

it('gives exit code 3 for a name that does not exist, and still acts on the others', async () => {
  const { run, create } = await setUp();
  await create('nightly');
  for (const command of ['get', 'pause', 'resume', 'run', 'delete']) {
    expect((await run('schedule', command, 'nighty')).code, command).toBe(3);
  }
  const { code, json } = await run('schedule', 'delete', 'nighty', 'nightly', '--json');
  expect([code, json.bulkSuccessfulResults, Object.keys(json.bulkErrorResults)]).toEqual([3, ['nightly'], ['nighty']]);
  expect((await run('schedule', 'delete', 'nightly', '--if-exists')).code).toBe(0);
  expect((await run('schedule', 'delete', '..')).code).toBe(2);
});

it("shows control characters in users' text as escapes", async () => {
  const { run, create } = await setUp();
  const text = 'a\x1b[2J\x07\r\n\x9b\u202Eb';
  await create('nightly', '--description', text);
  await run.ok('schedule', 'pause', 'nightly', '--reason', text);
  for (const args of [
    ['schedule', 'list'],
    ['schedule', 'get', 'nightly'],
    ['schedule', 'get', text],
    ['export'],
    ['export', '--json'],
  ]) {
    const { stdout, stderr } = await run(...args);
    expect(stdout + stderr, args.join(' ')).toMatch(/^[ -~\n]+$/);
  }
  const { stdout, json } = await run('schedule', 'get', 'nightly', '--json');
  expect([stdout, json.description]).toEqual([expect.stringMatching(/^[ -~]+\n$/), text]);
});

it('runs a schedule now, and shows it in the history beside the slots that were skipped', async () => {
  const { app, clock, run, create } = await setUp();
  await create('nightly', '--paused');
  clock.set('2027-01-06T12:00:00Z');
  await run.ok('schedule', 'resume', 'nightly');
  const { workflowId } = (await run.ok('schedule', 'run', 'nightly', '--json')).json;
  expect((await app.get(`/api/workflow/${workflowId}`)).workflowName).toBe('billing');

  const [, manual, skipped] = (await run('schedule', 'history', 'nightly')).stdout.split('\n');
  expect(manual.split(/ +/)).toEqual(['2027-01-06T12:00:00Z', 'EXECUTED', 'manual', workflowId, 'RUNNING']);
  expect(skipped).toMatch(/SKIPPED.*paused.*\(3 slots, 2027-01-04T02:00:00Z to 2027-01-06T02:00:00Z\)/);
  expect((await run('schedule', 'history', 'nightly', '--limit', 1, '--json')).json).toMatchObject([{ workflowId }]);
});

it('fails when the run that it asked for does not start', async () => {
  const { run, create } = await setUp();
  await create('orphan', '--workflow', 'missing');
  expect(await run('schedule', 'run', 'orphan')).toMatchObject({ code: 1, stderr: expect.stringContaining('missing') });
});

describe('backfill', () => {
  const range = ['--from', '2026-11-01T00:00:00Z', '--to', '2026-11-30T23:59:59Z'];

  it('counts in a dry run, and otherwise waits until every slot has started', async () => {
    const app = await testApp();
    await app.put('/api/metadata/workflow', [
      { name: 'billing', tasks: [{ name: 'bill', taskReferenceName: 'bill' }] },
    ]);
    const run = commandLineOf(app.url);
    const year = ['--from', '2020-01-01T00:00:00Z', '--to', '2020-01-30T23:59:59Z'];
    await run.ok('schedule', 'create', 'nightly', '--cron', '0 0 2 * * *', '--workflow', 'billing', '--paused');
    expect((await run('schedule', 'backfill', 'nightly', ...year, '--dry-run')).stdout).toContain('Would run 30 slots');
    const { json, stderr } = await run.ok('schedule', 'backfill', 'nightly', ...year, '--json');
    expect(json).toMatchObject({ state: 'COMPLETED', slots: 30, started: 30 });
    expect(stderr).not.toContain('Backfilling');
  });

  it('shows a bar on a terminal, and fails when it is cancelled from elsewhere', async () => {
    const { app, run, create } = await setUp({ isTTY: true });
    await create('nightly', '--overlap', 'buffer-all');
    const waiting = run('schedule', 'backfill', 'nightly', ...range);
    const backfills = () => app.get(`${SCHEDULES}/nightly/backfill`);
    await expect.poll(backfills).toMatchObject([{ started: 1 }]);
    const [{ id }] = await backfills();
    expect((await run('schedule', 'backfill', 'nightly', '--status', id)).stdout).toContain('RUNNING, 1 started');
    expect((await run.ok('schedule', 'backfill', 'nightly', '--cancel', id)).stdout).toContain('CANCELLED');
    expect(await waiting).toMatchObject({ code: 1, stderr: expect.stringMatching(/Backfilling \[.*\/30/) });
  });

  it('returns at once with --no-wait, and needs both ends', async () => {
    const { run, create } = await setUp();
    await create('nightly', '--overlap', 'buffer-all');
    expect((await run.ok('schedule', 'backfill', 'nightly', ...range, '--no-wait', '--json')).json.state).toBe(
      'RUNNING',
    );
    expect(await run('schedule', 'backfill', 'nightly', ...range.slice(0, 2))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--to'),
    });
  });
});
