import { describe, expect, test } from 'vitest';
import { testApp } from '../support/app.js';
import { eventually } from '../support/eventually.js';
import { ManualClock } from '../support/manual-clock.js';
import { onEachStore } from '../support/stores.js';
import { at, T0 } from './world.js';

const API = '/api/scheduler';
const HOUR = 3600;
const schedule = (name, fields = {}) => ({
  name,
  cronExpression: '0 0 9 * * MON-FRI',
  startWorkflowRequest: { name: 'noop' },
  ...fields,
});
const namesOf = (schedules) => schedules.map(({ name }) => name);

async function serve(store = 'sqlite') {
  const clock = new ManualClock(T0);
  const app = await testApp({ store, clock });
  await app.post('/api/metadata/workflow', {
    name: 'noop',
    tasks: [{ name: 'n', taskReferenceName: 'n', type: 'NOOP' }],
  });
  return { ...app, clock };
}

onEachStore("the scheduler's routes", (store) => {
  test("a schedule is saved, read, listed, paused, resumed and deleted in Conductor's shapes", async () => {
    const app = await serve(store);
    const { warnings, warningDetails, ...saved } = await app.post(
      `${API}/schedules`,
      schedule('min', { scheduleStartTime: 0, description: null, unknown: 1, orgId: 'x' }),
    );
    expect([warnings, warningDetails]).toMatchObject([
      [expect.stringContaining('unknown is not a field')],
      [{ field: 'unknown' }],
    ]);
    expect(saved).toStrictEqual({
      name: 'min',
      cronExpression: '0 0 9 * * MON-FRI',
      zoneId: 'UTC',
      cronSchedules: [],
      paused: false,
      runCatchupScheduleInstances: false,
      startWorkflowRequest: { name: 'noop', input: {}, taskToDomain: {}, priority: 0 },
      createTime: T0,
      updatedTime: T0,
      createdBy: '',
      updatedBy: '',
      nextRunTime: at(9 * HOUR),
    });
    expect(await app.get(`${API}/schedules/min`)).toStrictEqual(saved);
    expect(await app.post(`${API}/schedules`, { ...saved, createTime: 5, nextRunTime: 5 })).toStrictEqual(saved);
    expect([
      await app.get(`${API}/schedules?workflowName=`),
      await app.get(`${API}/schedules?workflowName=noo`),
    ]).toEqual([[saved], []]);

    for (const method of ['PUT', 'GET']) {
      expect(await app.call(method, `${API}/schedules/min/pause?reason=two+words`)).toMatchObject({
        status: 200,
        body: '',
      });
      expect(await app.get(`${API}/schedules/min`)).toMatchObject({ paused: true, pausedReason: 'two words' });
      expect(await app.call(method, `${API}/schedules/min/resume`)).toMatchObject({ status: 200, body: '' });
      expect(await app.get(`${API}/schedules/min`)).toStrictEqual(saved);
    }
    for (const _ of [1, 2])
      expect(await app.call('DELETE', `${API}/schedules/min`)).toMatchObject({ status: 200, body: '' });
    for (const [method, path] of [
      ['GET', ''],
      ['PUT', '/pause'],
      ['PUT', '/resume'],
      ['POST', '/run'],
      ['GET', '/executions'],
      ['GET', '/tags'],
      ['GET', '/next-execution-times'],
    ]) {
      expect((await app.call(method, `${API}/schedules/min${path}`)).body).toEqual({
        status: 404,
        message: "Schedule 'min' not found",
        retryable: false,
      });
    }
  });

  test('odd names and awkward input survive the round trip, into the workflow', async () => {
    const app = await serve(store);
    const input = { big: 9007199254740993n, nul: 'a\0b', lone: '\ud800', nested: { none: null } };
    for (const name of ['100%', 'a+b c', 'team/job', 'ÅRLIG 日本語', '__proto__', "it's; --", '😀'.repeat(255)]) {
      const path = `${API}/schedules/${encodeURIComponent(name)}`;
      await app.post(`${API}/schedules`, schedule(name, { startWorkflowRequest: { name: 'noop', input } }));
      expect(await app.get(path)).toMatchObject({ name, startWorkflowRequest: { input } });
      const { workflowId } = await app.post(`${path}/run`);
      expect((await app.get(`/api/workflow/${workflowId}`)).input).toMatchObject({
        ...input,
        _startedByScheduler: name,
      });
    }
    const found = async (part) =>
      namesOf((await app.get(`${API}/schedules/search?scheduleName=${encodeURIComponent(part)}`)).results);
    expect([await found('%'), await found('årl'), await found('TEAM/'), await found('_p')]).toEqual([
      ['100%'],
      ['ÅRLIG 日本語'],
      ['team/job'],
      ['__proto__'],
    ]);
  });

  test('history is searched as Conductor and its clients spell it, and outlives the schedule', async () => {
    const app = await serve(store);
    await app.post(`${API}/schedules`, schedule('good', { cronExpression: '1-3 0 0 * * *' }));
    await app.post(
      `${API}/schedules`,
      schedule('bad', { cronExpression: '4 0 0 * * *', startWorkflowRequest: { name: 'missing' } }),
    );
    app.clock.set(at(4));
    const search = (parameters) => app.get(`${API}/search/executions?${new URLSearchParams(parameters)}`);
    await eventually(app.clock, async () => (await search({ query: 'state IN (EXECUTED,FAILED)' })).totalHits).toBe(4);
    await app.delete(`${API}/schedules/good`);

    const slots = async (parameters) =>
      (await search(parameters)).results.map(({ scheduledTime }) => (scheduledTime - T0) / 1000);
    expect(await slots({ sort: '', freeText: '*' })).toEqual([4, 3, 2, 1]);
    expect(await slots({ sort: 'ASC', start: 1, size: 2 })).toEqual([2, 3]);
    expect(await slots({ query: 'good', sort: 'startTime:DESC' })).toEqual([3, 2, 1]);
    expect(
      await slots({ query: `schedulename in ("good", bad) and scheduledTime>${at(1)} AND scheduledTime < ${at(4)}` }),
    ).toEqual([3, 2]);
    expect([
      await slots({ query: 'status=failed' }),
      await slots({ query: 'workflowType=missing' }),
      await slots({ freeText: 'bad' }),
    ]).toEqual([[4], [4], [4]]);
    expect(await search({ size: 0 })).toEqual({ totalHits: 4, results: [] });

    const [failed, executed] = (await search({})).results;
    expect(Object.keys(executed).sort()).toEqual([
      'executionId',
      'executionTime',
      'scheduleName',
      'scheduledTime',
      'startWorkflowRequest',
      'state',
      'workflowId',
      'workflowName',
      'zoneId',
    ]);
    expect([failed.workflowId, failed.reason]).toEqual([undefined, expect.stringContaining('missing')]);
    expect(await slots({ query: `executionId=${executed.executionId}` })).toEqual([3]);
    expect(await app.get(`${API}/schedules/good/executions?limit=1`)).toMatchObject([
      { ...executed, workflowStatus: 'COMPLETED', origin: 'cron' },
    ]);
  });

  test('bulk calls answer for each schedule, and searches filter by workflow, state and tag', async () => {
    const app = await serve(store);
    const ended = { scheduleEndTime: at(1), startWorkflowRequest: { name: 'other' } };
    const saved = await app.post(`${API}/bulk/save`, [
      schedule('b'),
      schedule('a'),
      schedule('c', ended),
      schedule('bad', { zoneId: 'Mars' }),
      7,
      schedule('twice'),
      schedule('twice'),
    ]);
    expect([saved.bulkSuccessfulResults, Object.keys(saved.bulkErrorResults)]).toEqual([
      ['b', 'a', 'c'],
      ['bad', '#4', 'twice'],
    ]);
    expect(await app.put(`${API}/bulk/pause`, ['a', 'zz'])).toEqual({
      bulkSuccessfulResults: ['a'],
      bulkErrorResults: { zz: "Schedule 'zz' not found" },
    });

    const tags = [
      { key: 'team', value: 'pay:eu', type: 'METADATA' },
      { key: 'env', value: 'prod' },
    ];
    await app.put(`${API}/schedules/b/tags`, tags);
    await app.post(`${API}/schedules`, schedule('b'));
    expect(await app.get(`${API}/schedules/b/tags`)).toStrictEqual(tags);
    expect(namesOf(await app.get(`${API}/schedules/tags?tag=team:pay:eu`))).toEqual(['b']);
    await app.delete(`${API}/schedules/b/tags`, [tags[0]]);
    expect(await app.get(`${API}/tags`)).toEqual([tags[1]]);

    const search = async (query) => namesOf((await app.get(`${API}/schedules/search?${query}`)).results);
    expect([
      await search(''),
      await search('paused=True'),
      await search('workflowName=other'),
      await search('sort=name:DESC&start=1'),
    ]).toEqual([['a', 'b', 'c'], ['a'], ['c'], ['b', 'a']]);
    expect((await app.get(`${API}/schedules/search?size=1&paused=false`)).totalHits).toBe(2);
    const overview = async (query) =>
      (await app.get(`${API}/overview?${query}`)).results.map(({ schedule, state }) => `${schedule.name} ${state}`);
    expect([await overview(''), await overview('state=ended'), await overview('tag=env')]).toEqual([
      ['a paused', 'b active', 'c ended'],
      ['c ended'],
      ['b active'],
    ]);

    expect((await app.put(`${API}/bulk/resume`, ['a'])).bulkSuccessfulResults).toEqual(['a']);
    await app.post(`${API}/bulk/delete`, ['a', 'b']);
    expect([await search(''), await app.get(`${API}/tags`)]).toEqual([['c'], []]);
  });

  test('calendars, backfills and the admin switches work over REST', async () => {
    const app = await serve(store);
    await app.put(`${API}/calendars/bank%20holidays`, { dates: ['2027-01-01'] });
    expect(await app.get(`${API}/calendars`)).toEqual([{ name: 'bank holidays', dates: ['2027-01-01'], ranges: [] }]);
    await app.post(`${API}/schedules`, schedule('a', { policy: { excludeCalendars: ['bank holidays'] } }));
    expect((await app.call('DELETE', `${API}/calendars/bank%20holidays`)).status).toBe(409);

    expect(await app.get(`${API}/admin/pause`)).toEqual({ status: 'done' });
    const { id, slots } = await app.post(`${API}/schedules/a/backfill`, {
      from: '2026-12-30T10:00:00+01:00',
      to: String(T0),
    });
    expect([slots, (await app.call('POST', `${API}/schedules/a/run`)).status]).toEqual([2, 409]);
    await app.get(`${API}/admin/resume`);
    await expect
      .poll(() => app.get(`${API}/schedules/a/backfill/${id}`))
      .toMatchObject({ state: 'COMPLETED', started: 2 });
    expect((await app.delete(`${API}/schedules/a/backfill/${id}`)).state).toBe('COMPLETED');
    await expect.poll(() => app.get(`${API}/admin/requeue`)).toEqual({ sampleIds: [], 'recordIds.size': 0 });
  });

  test('the upcoming load shows a herd, and shows it spread by jitter', async () => {
    const app = await serve(store);
    const herd = (fields) => Array.from({ length: 40 }, (_, index) => schedule(`s${index}`, fields));
    await app.post(`${API}/bulk/save`, [...herd(), schedule('off', { paused: true })]);
    expect(await app.get(`${API}/load`)).toMatchObject({ total: 40, minutes: [{ time: at(9 * HOUR), starts: 40 }] });
    await app.post(`${API}/bulk/save`, herd({ policy: { jitterMaxMs: 600_000 } }));
    const { total, minutes } = await app.get(`${API}/load`);
    expect([total, minutes.length]).toEqual([40, 10]);
  });
});

describe('previews', () => {
  test('next times honour the count, the zone and the bounds', async () => {
    const app = await serve();
    await app.post(
      `${API}/schedules`,
      schedule('a', { zoneId: 'America/New_York', scheduleEndTime: at((14 + 48) * HOUR) }),
    );
    expect(await app.get(`${API}/schedules/a/next-execution-times`)).toEqual(
      [14, 38, 62].map((hours) => at(hours * HOUR)),
    );
    const few = await app.get(
      `${API}/nextFewSchedules?cronExpression=0+0+*+*+*+?&scheduleStartTime=${at(2 * HOUR)}&scheduleEndTime=0`,
    );
    expect(few).toEqual([2, 3, 4, 5, 6].map((hours) => at(hours * HOUR)));
  });

  test('a time that does not exist is left out with a warning, and runs just after the gap with once', async () => {
    const app = await serve();
    const preview = (policy) =>
      app.post(`${API}/preview?count=1&after=2022-03-26T12:00:00Z`, {
        cronExpression: '0 30 2 * * ?',
        zoneId: 'Europe/Zurich',
        policy,
      });
    expect(await preview()).toMatchObject({
      times: [Date.parse('2022-03-28T00:30:00Z')],
      warnings: expect.arrayContaining([expect.stringContaining('2022-03-27')]),
    });
    expect((await preview({ daylightSaving: 'once' })).times).toEqual([Date.parse('2022-03-27T01:00:00Z')]);
  });

  test("a Quartz user's 2#3 is said to be a Tuesday", async () => {
    const app = await serve();
    const { description, times } = await app.post(`${API}/preview`, { cronExpression: '0 30 17 ? * 2#3' });
    expect([description, new Date(times[0]).getUTCDay()]).toEqual([expect.stringContaining('Tuesday'), 2]);
  });
});

describe('bad input', () => {
  test('each fault is a 400 that names field and cause, and the stored schedule goes on unchanged', async () => {
    const app = await serve();
    const saved = await app.post(`${API}/schedules`, schedule('a'));
    for (const [fields, path, cause] of [
      [{ cronExpression: '0 0 9 ? * 2-6 *' }, 'cronExpression', '0 0 9 ? * MON-FRI *'],
      [{ cronExpression: '0 0 9 * * ? 20x7' }, 'cronExpression', 'year'],
      [{ cronExpression: '0 0 25 * * *' }, 'cronExpression', 'hour'],
      [{ cronExpression: '0 0 0 31 4 *' }, 'cronExpression', 'never fires'],
      [{ cronExpression: null }, 'cronExpression', 'is required'],
      [{ cronSchedules: [{ cronExpression: '0 0 0 30 2 *' }] }, 'cronSchedules.0.cronExpression', 'never fires'],
      [{ zoneId: 'Europe/Berln' }, 'zoneId', 'Europe/Berlin'],
      [{ scheduleStartTime: at(9), scheduleEndTime: at(8) }, 'scheduleEndTime', 'before'],
      [{ scheduleStartTime: T0 / 1000 }, 'scheduleStartTime', 'seconds'],
      [{ scheduleEndTime: '2027-01-01T00:00:00' }, 'scheduleEndTime', 'offset'],
      [{ name: ' ' }, 'name', 'blank'],
      [{ name: 'a\nb' }, 'name', 'control'],
      [{ name: 'x'.repeat(256) }, 'name', '255'],
      [{ name: 'search' }, 'name', 'reserved'],
      [{ description: 'a\0' }, 'description', 'NUL'],
      [{ startWorkflowRequest: {} }, 'startWorkflowRequest.name', 'is required'],
      [{ policy: { overlapp: 'skip' } }, 'policy', 'did you mean overlap'],
      [{ policy: { overlap: 'queue' } }, 'policy.overlap', 'buffer-one'],
      [{ policy: { catchUpWindow: 'soon' } }, 'policy.catchUpWindow', 'duration'],
      [{ policy: { excludeCalendars: ['none'] } }, 'policy.excludeCalendars.0', "'none'"],
    ]) {
      const { body } = await app.call('POST', `${API}/schedules`, schedule('a', fields));
      expect(body).toMatchObject({
        status: 400,
        validationErrors: [{ path, message: expect.stringContaining(cause) }],
      });
    }
    for (const [method, path, body, cause] of [
      ['POST', '/schedules', '{"name":', 'JSON'],
      ['PUT', `/schedules/a/pause?until=${at(-1)}`, undefined, 'until: lies in the past'],
      ['GET', '/schedules/a/next-execution-times?count=1001', undefined, 'count'],
      ['GET', '/search/executions?query=colour=red', undefined, 'no field "colour"'],
      ['GET', '/search/executions?query=state=DONE', undefined, 'no state "DONE"'],
      ['GET', '/schedules/search?sort=size', undefined, 'sort'],
      ['PUT', '/bulk/pause', [], '1 to 1000'],
      ['PUT', '/calendars/c', { dates: ['2027-02-30'] }, 'dates.0'],
      ['POST', '/schedules/a/backfill', { from: at(2), to: at(1) }, 'to: lies before'],
      ['POST', '/schedules/a/backfill', { from: at(-9), to: at(-1), dryrun: true }, 'dryrun'],
    ]) {
      expect((await app.call(method, API + path, body)).body).toMatchObject({
        status: 400,
        message: expect.stringContaining(cause),
      });
    }
    expect(await app.get(`${API}/schedules`)).toEqual([saved]);
  });
});
