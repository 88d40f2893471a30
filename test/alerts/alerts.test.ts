import { expect, test } from 'vitest';
import { testApp } from '../support/app.js';
import { commandLineOf } from '../support/command-line.js';
import { testProxy } from '../support/servers.js';
import { onEachStore } from '../support/stores.js';
import { alertWorld, defineJobs, MINUTE, SCHEDULES, START, scheduleOf, work } from './world.js';

const typesOf = (alerts) => alerts.map(({ type }) => type);

onEachStore('alerts', (store) => {
  test('a failing job opens one alert for its team, reminds, and is resolved only by a newer success', async () => {
    const world = await alertWorld(store, {
      'downbeat.alerts.reminder-interval': '25m',
      'downbeat.metrics.per-schedule': true,
    });
    const { app, chat, pager, soon } = world;
    const name = '<!channel> & co';
    const path = `${SCHEDULES}/${encodeURIComponent(name)}`;
    await expect(world.save(name, { alertChannels: ['pagr'] })).rejects.toThrow('chat, pager, default');
    await world.save(name, { alertChannels: ['pager'] });
    await app.put(`${path}/tags`, [{ key: 'team', value: 'payments' }]);

    await world.reach(10, name);
    const workflowId = await work(app, 'job', 'FAILED', `card declined ${'<&>'.repeat(2000)}`);
    await soon(() => [chat.accepted.length, pager.accepted.length]).toEqual([1, 1]);
    const url = `https://downbeat.example.com/runs/${workflowId}`;
    const [opened] = await world.alerts();
    expect(opened).toMatchObject({ type: 'run-failed', state: 'open', url, details: { failedTask: 'job_task' } });
    expect(chat.accepted[0].text).toMatch(
      /&lt;!channel&gt; &amp; co.*job_task.*card declined.*<https:.*\|Open the run>/,
    );
    expect(pager.accepted[0]).toMatchObject({ dedup_key: opened.id, links: [{ href: url }] });

    for (const minutes of [20, 30]) {
      await world.reach(minutes, name);
      await work(app, 'job', 'FAILED');
    }
    await app.post(`${path}/rerun`, { scheduledTime: START + 10 * MINUTE });
    await work(app, 'job', 'COMPLETED');
    expect(await world.alerts()).toMatchObject([{ id: opened.id, state: 'open', occurrences: 3 }]);
    expect(chat.attempts).toHaveLength(1);
    await world.reach(36);
    await soon(() => chat.accepted[1]?.text).toContain('Still open (3 times)');

    await world.reach(40, name);
    await work(app, 'job', 'COMPLETED');
    await soon(() => chat.accepted[2]?.text).toContain('succeeded again');
    await soon(() => pager.accepted.map((one) => `${one.event_action} ${one.dedup_key}`)).toEqual(
      ['trigger', 'trigger', 'resolve'].map((action) => `${action} ${opened.id}`),
    );
    expect(world.hooked()).toEqual([]);
    const listed = await commandLineOf(app.url).ok('alerts', 'list', '--schedule', name);
    expect(listed.stdout).toMatch(/closed +recovered.*\n.*closed +run-failed .* 3 +chat: delivered, pager: delivered/);

    const metrics = await app.get('/metrics');
    expect(metrics).toContain('downbeat_runs_total{outcome="failed"} 3');
    expect(metrics).toContain('downbeat_run_duration_seconds_count{outcome="completed"} 2');
    expect(metrics).toContain(`downbeat_schedule_last_outcome{schedule="${name}",outcome="completed"} 1`);
    const lastSuccess = Number(/^downbeat_schedule_last_success_timestamp_seconds\S.*} (.*)$/m.exec(metrics)[1]);
    expect(Math.floor((lastSuccess * 1000 - START) / MINUTE / 10)).toBe(4);
  });

  test('alerts from a time when the clock was ahead follow the runs again once it is corrected', async () => {
    const world = await alertWorld(store);
    const ahead = 30 * 24 * 60;
    await world.save('sync');
    await world.reach(ahead, 'sync');
    await work(world.app, 'job', 'FAILED', 'from the future');
    expect(typesOf(await world.alerts('state=open'))).toEqual(['run-failed', 'slots-missed']);

    const endRunAt = async (minutes, status) => {
      await world.reach(minutes);
      const running = () => world.app.get('/api/scheduler/runs?outcome=running');
      await world.soon(running).toMatchObject({ results: [{ scheduledTime: START + minutes * MINUTE }] });
      await work(world.app, 'job', status);
    };
    await world.restartAt(1);
    await world.soon(() => world.app.get(`${SCHEDULES}/sync`)).toMatchObject({ nextRunTime: START + 10 * MINUTE });
    await endRunAt(10, 'FAILED');
    expect(await world.alerts('type=run-failed')).toMatchObject([
      { details: { reason: expect.stringContaining('card') } },
    ]);
    await endRunAt(20, 'COMPLETED');
    expect(await world.alerts('state=open')).toEqual([]);
  });

  test('a run that hangs misses its deadline and blocks its schedule, and one success closes both', async () => {
    const world = await alertWorld(store);
    await world.save('sync', { overlap: 'skip', succeedWithin: '5m' });
    await world.reach(10, 'sync');
    await world.reach(15);
    await world
      .soon(() => world.hooked())
      .toMatchObject([
        { type: 'deadline-missed', details: { scheduledTime: START + 10 * MINUTE, outcome: 'running' } },
      ]);
    for (const minutes of [20, 30]) await world.reach(minutes, 'sync');
    expect(typesOf(await world.alerts())).toEqual(['deadline-missed']);
    await world.reach(40, 'sync');

    const hung = await work(world.app, 'job', 'COMPLETED');
    await world
      .soon(() => world.hooked()[1])
      .toMatchObject({
        type: 'schedule-blocked',
        details: { count: 3, blockingWorkflowId: hung },
      });
    await world.reach(46);
    await world
      .soon(() => world.alerts('state=open&type=deadline-missed'))
      .toMatchObject([{ details: { scheduledTime: START + 40 * MINUTE, skipReason: 'overlap' } }]);
    await world.reach(50, 'sync');
    await work(world.app, 'job', 'COMPLETED');
    await world
      .soon(() => world.hooked()[2]?.details.alertTypes.sort())
      .toEqual(['deadline-missed', 'schedule-blocked']);
    expect(await world.alerts('state=open')).toEqual([]);
  });

  test('an outage misses deadlines, but not for paused or excluded slots, nor for slots from before the policy', async () => {
    const world = await alertWorld(store);
    const policy = { succeedWithin: '5m' };
    const once = { cronExpression: '0 10 0 * * *' };
    await world.app.put('/api/scheduler/calendars/holidays', { dates: ['2027-01-04'] });
    await world.save('late', policy, { cronExpression: '0 20 0 * * *' });
    await world.save('paused', policy, { paused: true });
    await world.save('holiday', { ...policy, excludeCalendars: ['holidays'] });
    await world.save('punctual', policy, once);
    await world.reach(10, 'punctual');
    await work(world.app, 'job', 'COMPLETED');
    await world.save('newcomer', {}, { cronExpression: '0 11 0 * * *' });
    await world.reach(11, 'newcomer');
    await world.save('newcomer', policy, { cronExpression: '0 11 0 * * *' });

    await world.restartAt(50);
    await world.soon(() => world.hooked()).toMatchObject([{ type: 'deadline-missed', scheduleName: 'late' }]);
    await world.deadlinesChecked();
    expect(await world.alerts('type=deadline-missed')).toHaveLength(1);
  });

  test('a pause of all firing misses no deadline, but an outage before it and a run that hangs after it do', async () => {
    const world = await alertWorld(store);
    const policy = { succeedWithin: '5m' };
    await world.save('frequent', policy);
    await world.save('patient', { succeedWithin: '45m' }, { cronExpression: '0 10,20,30 0 * * *' });
    await world.save('after', { succeedWithin: '15m' }, { cronExpression: '0 40 0 * * *' });
    const missed = async () =>
      (await world.alerts('type=deadline-missed'))
        .map(({ scheduleName, details }) => `${scheduleName} ${(details.scheduledTime - START) / MINUTE}`)
        .sort();
    await world.restartAt(16, { 'conductor.scheduler.enabled': false });
    await world.soon(missed).toEqual(['frequent 10']);
    await world.app.get('/api/scheduler/admin/pause');
    await world.restartAt(46);
    await world.deadlinesChecked();
    await world.app.get('/api/scheduler/admin/resume');
    await world.soon(async () => (await world.app.get('/api/scheduler/runs?outcome=running')).results).toHaveLength(3);
    await world.deadlinesChecked();
    expect(await missed()).toEqual(['frequent 10']);

    await world.app.delete(`${SCHEDULES}/frequent`);
    await world.reach(70);
    await world.soon(missed).toEqual(['after 40', 'frequent 10', 'patient 10']);
  });

  test('a dependency that keeps failing blocks its dependent, and the alert names it', async () => {
    const world = await alertWorld(store);
    await world.save('extract', {}, { startWorkflowRequest: { name: 'unregistered' } });
    await world.save('report', { dependsOn: [{ schedule: 'extract' }] });
    for (const minutes of [10, 20]) await world.reach(minutes, 'report');
    expect(await world.alerts('schedule=report')).toEqual([]);
    await world.reach(30, 'report');
    expect(await world.alerts('schedule=report')).toMatchObject([
      {
        type: 'schedule-blocked',
        message: expect.stringContaining('extract'),
        details: { count: 3, skipReason: 'dependency', blockingSchedule: 'extract' },
      },
    ]);
  });

  test("a run that times out raises run-failed, by its task's limit or by the schedule's", async () => {
    const world = await alertWorld(store);
    await defineJobs(world.app, 'slow');
    const limits = { timeoutSeconds: 60, responseTimeoutSeconds: 60, timeoutPolicy: 'TIME_OUT_WF', retryCount: 0 };
    await world.app.put('/api/metadata/taskdefs', { name: 'slow_task', ownerEmail: 'ops@example.com', ...limits });
    await world.save('by-policy', { timeout: '2m' });
    await world.save('by-task', {}, { startWorkflowRequest: { name: 'slow' } });
    await world.reach(10, 'by-task');
    await world.reach(10, 'by-policy');
    await world.app.get('/api/tasks/poll/slow_task');
    await world.reach(13);
    const details = () => Object.fromEntries(world.hooked().map((one) => [one.scheduleName, one.details]));
    await world.soon(details).toMatchObject({
      'by-policy': { outcome: 'timed-out', reason: expect.stringContaining('timeout') },
      'by-task': { outcome: 'timed-out', failedTask: 'slow_task', reason: expect.stringContaining('timed out') },
    });
    expect(typesOf(world.hooked())).toEqual(['run-failed', 'run-failed']);
  });

  test.each(['{"id": ', '{}'])('alerts and messages stored as %s hold up nothing, and still close', async (damage) => {
    const world = await alertWorld(store);
    const { pager } = world;
    await world.save('damaged', { alertChannels: ['pager'] });
    pager.answer = () => 503;
    await world.reach(10, 'damaged');
    await work(world.app, 'job', 'FAILED');
    const [{ id }] = await world.alerts();
    for (const table of ['alert', 'alert_delivery']) {
      await world.app.platform.database.query.updateTable(table).set({ json_data: damage }).execute();
    }
    pager.answer = () => undefined;
    expect(await world.alerts()).toMatchObject([{ id, type: 'run-failed', state: 'open' }]);

    await world.save('neighbour', {}, { startWorkflowRequest: { name: 'unregistered' } });
    await world.reach(20, 'damaged');
    await work(world.app, 'job', 'COMPLETED');
    await world.soon(() => typesOf(world.hooked())).toEqual(['start-failed']);
    await world
      .soon(() => pager.accepted.map((one) => `${one.event_action} ${one.dedup_key}`))
      .toEqual([`trigger ${id}`, `resolve ${id}`]);
  });

  test('a message is given up after 24 hours, and closed alerts are deleted when they are old', async () => {
    const world = await alertWorld(store, { 'downbeat.alerts.keep': '2d' });
    world.hook.answer = () => 503;
    for (const name of ['open', 'closed']) {
      await world.save(name, {}, { paused: true });
      await world.app.post(`${SCHEDULES}/${name}/run`);
      await work(world.app, 'job', 'FAILED');
    }
    await world.app.post(`/api/alerts/${(await world.alerts())[0].id}/close`);
    const states = async () =>
      (await world.alerts()).map(({ scheduleName, deliveries }) => `${scheduleName} ${deliveries[0]?.state}`);
    await world.reach(23 * 60);
    await world.soon(async () => (await world.alerts())[0].deliveries[0].attempts).toBeGreaterThan(2);
    expect(await states()).toEqual(['closed pending', 'open pending']);
    await world.reach(25 * 60);
    await world.soon(states).toEqual(['closed failed', 'open failed']);
    await world.reach(80 * 60);
    await world.soon(states).toEqual(['open failed']);
  });

  test('the metrics of each schedule stop at the cap, and say how many are left out', async () => {
    const world = await alertWorld(store, {
      'downbeat.metrics.per-schedule': true,
      'downbeat.metrics.max-schedules': 2,
    });
    for (const name of ['a', 'b', 'c']) {
      await world.save(name, {}, { paused: true });
      await world.app.post(`${SCHEDULES}/${name}/run`);
      await work(world.app, 'job', name === 'b' ? 'FAILED' : 'COMPLETED');
    }
    const lines = (await world.app.get('/metrics')).match(/^downbeat_schedule_(last_outcome|metrics_omitted).*/gm);
    expect(lines).toEqual([
      'downbeat_schedule_last_outcome{schedule="a",outcome="completed"} 1',
      'downbeat_schedule_last_outcome{schedule="b",outcome="failed"} 1',
      'downbeat_schedule_metrics_omitted 1',
    ]);
  });

  test('deadlines are missed while the attached server is down, by a run that hangs and a slot that cannot start', async () => {
    const conductor = await testApp();
    const proxy = await testProxy(conductor.url);
    const world = await alertWorld(store, { 'downbeat.conductor.url': proxy.url });
    await world.save('hangs', { succeedWithin: '15m' }, { cronExpression: '0 10 0 * * *' });
    await world.save('cannot-start', { succeedWithin: '5m' }, { cronExpression: '0 20 0 * * *' });
    await world.reach(10, 'hangs');
    proxy.refuse();
    await world.reach(20);
    await world.reach(26);
    const missed = () => world.hooked().filter(({ type }) => type === 'deadline-missed');
    await world
      .soon(() => Object.fromEntries(missed().map((one) => [one.scheduleName, one.details.outcome])))
      .toEqual({ hangs: 'running', 'cannot-start': 'waiting' });
  });

  test.each([
    ['next', 3],
    ['previous', 1],
  ])('with onExcluded: %s, the deadline counts from the moved time', async (onExcluded, day) => {
    const world = await alertWorld(store);
    await world.app.put('/api/scheduler/calendars/holidays', { dates: ['2027-01-06'] });
    await world.save(
      'payroll',
      { succeedWithin: '30m', excludeCalendars: ['holidays'], onExcluded },
      { cronExpression: '0 0 1 6 * *' },
    );
    const [slot, start] = [START + (2 * 24 + 1) * 60 * MINUTE, (day * 24 + 1) * 60];
    await world.reach(start);
    await world.soon(async () => (await world.app.get('/api/scheduler/runs?outcome=running')).results).toHaveLength(1);
    await world.reach(start + 31);
    const details = { scheduledTime: slot, deadline: START + (start + 30) * MINUTE, outcome: 'running' };
    await world.soon(() => world.alerts()).toMatchObject([{ occurrences: 1, details }]);
    await work(world.app, 'job', 'COMPLETED');
    await world.soon(() => typesOf(world.hooked())).toEqual(['deadline-missed', 'recovered']);
  });

  test('a failed start, missed slots and an automatic pause keep their fields, and deleting the schedule resolves its incidents', async () => {
    const world = await alertWorld(store, { 'downbeat.alerts.channels.pager.catch-all': true });
    await world.save('ghost', { pauseAfterFailures: 1 }, { startWorkflowRequest: { name: 'unregistered' } });
    await world.restartAt(31);
    const byType = () => Object.fromEntries(world.hooked().map((alert) => [alert.type, alert]));
    await world.soon(byType).toMatchObject({
      'slots-missed': {
        occurrences: 1,
        details: { firstSlot: START + 10 * MINUTE, lastSlot: START + 20 * MINUTE, count: 2 },
      },
      'start-failed': {
        details: {
          executionId: expect.any(String),
          scheduledTime: START + 30 * MINUTE,
          reason: expect.stringContaining('unregistered'),
        },
      },
      'schedule-paused': { text: expect.stringMatching(/^Downbeat: Schedule "ghost" paused itself: /) },
    });

    await world.app.delete(`${SCHEDULES}/ghost`);
    const resolved = () =>
      world.pager.accepted.filter((one) => one.event_action === 'resolve').map((one) => one.dedup_key);
    await world
      .soon(() => resolved().sort())
      .toEqual(
        world
          .hooked()
          .map(({ id }) => id)
          .sort(),
      );
    expect(await world.alerts('state=open')).toEqual([]);
  });

  test('a channel that is down for an hour loses nothing, keeps the order, and delays no other', async () => {
    const world = await alertWorld(store, { 'downbeat.alerts.channels.pager.catch-all': true });
    const { hook, pager, chat } = world;
    hook.answer = () => 503;
    await world.save('nightly', { alertChannels: ['default', 'pager', 'chat'] }, { cronExpression: '0 10 0 * * *' });
    chat.answer = () => [429, { 'retry-after': '1800' }];
    await world.reach(10, 'nightly');
    const workflowId = await work(world.app, 'job', 'FAILED');
    await world.app.post(`/api/workflow/${workflowId}/retry`);
    await work(world.app, 'job', 'COMPLETED');
    await world.soon(() => pager.accepted.filter((one) => one.event_action === 'resolve')).toHaveLength(1);
    const attempts = () => hook.attempts.filter(({ body }) => body.scheduleName).map(({ body }) => body.id);
    await world.soon(() => attempts().length).toBeGreaterThan(2);
    expect(chat.attempts).toHaveLength(1);
    const [, failed] = await world.alerts();
    expect(new Set(attempts())).toEqual(new Set([failed.id]));
    expect(failed.deliveries).toMatchObject([
      { channel: 'chat', state: 'pending', error: 'HTTP 429' },
      { channel: 'default', state: 'pending', error: 'HTTP 503' },
      { channel: 'pager', state: 'delivered' },
    ]);

    await world.restartAt(75);
    hook.answer = chat.answer = () => undefined;
    await world.soon(() => typesOf(world.hooked())).toEqual(['run-failed', 'recovered']);
    await world.soon(() => chat.accepted.length).toBe(2);
    expect(world.hooked()[0].id).toBe(failed.id);
  });

  test('when many fail together, chat gets a summary and a webhook gets each alert', async () => {
    const world = await alertWorld(store);
    const names = Array.from({ length: 150 }, (_, index) => `job-${index}`);
    const fields = { startWorkflowRequest: { name: 'unregistered' } };
    const policy = { alertChannels: ['chat', 'default'] };
    await world.app.post(
      '/api/scheduler/bulk/save',
      names.map((name) => scheduleOf(name, policy, fields)),
    );
    await world.reach(10);
    await expect.poll(() => new Set(world.hooked().map((one) => one.scheduleName))).toEqual(new Set(names));
    const told = ({ text }) => Number(/^Downbeat has (\d+) new alerts: \1 start-failed/.exec(text)?.[1] ?? 1);
    await world.soon(() => world.chat.accepted.reduce((sum, message) => sum + told(message), 0)).toBe(150);
    expect(world.chat.attempts.length).toBeLessThan(5);

    const first = await world.app.get('/api/alerts?type=start-failed&size=100');
    const rest = await world.app.get(`/api/alerts?type=start-failed&after=${first.next}`);
    expect(new Set([...first.results, ...rest.results].map((one) => one.scheduleName))).toEqual(new Set(names));
    expect(rest.next).toBeUndefined();
  });
});
