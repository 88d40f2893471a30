import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { onEachStore } from '../support/stores.js';
import { at, range, testWorld } from './world.js';

const EVERY_TEN = '*/10 * * * * *';

onEachStore('faults while firing', (store) => {
  test.for([
    ['before the claim', /^transaction$/, 'before'],
    ['after the claim', /^transaction$/, 'after'],
    ['after the start', /^start$/, 'after'],
    ['after the settling', /^settle$/, 'after'],
  ])('a node that dies %s leaves one workflow and one record within ten seconds', async ([, call, when]) => {
    const world = await testWorld(store);
    await world.save('a', '10 0 0 * * *');
    const first = world.node;
    first.dieAt(call, when);
    await world.runTo(10);
    expect(first.isDead).toBe(true);
    await world.addNode();
    await world.runTo(19);
    expect(world.started('a')).toEqual([10]);
    const [run] = world.engine.of('a');
    expect(await world.node.timeline.executions('a', 5)).toMatchObject([{ state: 'EXECUTED', workflowId: run.id }]);
  });

  test('health shows the slot of a node that died just after its claim', async () => {
    const world = await testWorld(store);
    await world.save('a', EVERY_TEN);
    world.node.dieAt(/^start$/, 'before');
    await world.runTo(10);
    await world.addNode();
    await world.runTo(13);
    expect((await world.node.admin.health()).details).toMatchObject({ oldestOverdueSlot: at(10), overdueMs: 3000 });
    await world.runTo(17);
    expect((await world.node.admin.health()).details.overdueMs).toBe(0);
  });

  test('a slow start keeps its lease, so no other node sends it', async () => {
    const world = await testWorld(store);
    await world.save('a', '10 0 0 * * *');
    const calls = [];
    const start = world.engine.start.bind(world.engine);
    world.engine.start = (starts) => {
      calls.push(starts);
      return world.unwatched(world.clock.sleep(30_000)).then(() => start(starts));
    };
    await world.runTo(10);
    await world.addNode();
    await world.runTo(41);
    expect(calls).toHaveLength(1);
    expect(await world.states('a')).toEqual(['EXECUTED']);
  });

  test('a node that wakes after its lease does not start a run again that has been deleted meanwhile', async () => {
    const world = await testWorld(store);
    await world.save('a', '10 0 0 * * *');
    const start = world.engine.start.bind(world.engine);
    let thaw = () => {};
    world.engine.start = (starts, ledger) => {
      world.engine.start = start;
      const frozen = new Promise((resolve) => {
        thaw = resolve;
      });
      return world.unwatched(frozen).then(() => start(starts, ledger));
    };
    world.node.dieAt(/^renew$/, 'before');
    await world.runTo(10);
    await world.addNode();
    await world.runTo(18);
    expect(world.started('a')).toEqual([10]);
    world.engine.runs.clear();
    thaw();
    await world.quiet();
    expect([world.started('a'), await world.states('a')]).toEqual([[], ['EXECUTED']]);
  });

  test('a start that can never succeed is FAILED at once, and the schedule keeps firing', async () => {
    const world = await testWorld(store);
    const failures = world.heard('slotFailed');
    world.engine.answer = ({ request }) =>
      request.input.scheduledTime === at(10) ? { kind: 'refused', reason: 'No such\0workflow' } : undefined;
    await world.save('a', EVERY_TEN);
    await world.runTo(20);
    const [second, first] = await world.node.timeline.executions('a', 5);
    expect(first).toMatchObject({ state: 'FAILED', reason: 'No such\uFFFDworkflow', workflowId: undefined });
    expect(second.state).toBe('EXECUTED');
    expect(failures).toMatchObject([{ scheduleName: 'a', scheduledTime: at(10) }]);
  });

  test('a passing fault is retried with backoff while that cursor waits and others fire', async () => {
    const world = await testWorld(store);
    const attempts = [];
    world.engine.answer = ({ request }) => {
      if (request.input._startedByScheduler !== 'a' || world.clock.now() >= at(30)) return undefined;
      attempts.push(request.input.scheduledTime);
      return { kind: 'deferred', reason: 'busy' };
    };
    await world.save('a', EVERY_TEN, { runCatchupScheduleInstances: true });
    await world.save('b', EVERY_TEN);
    await world.runTo(30);
    expect(new Set(attempts)).toEqual(new Set([at(10)]));
    expect(attempts).toHaveLength(8);
    expect(await world.node.timeline.executions('a', 5)).toMatchObject([{ state: 'POLLED', reason: 'busy' }]);
    await world.runTo(40);
    expect([world.started('a'), world.started('b')]).toEqual([range(10, 40, 10), range(10, 40, 10)]);
  });

  test('retries end after start-retry-time, but an outage of any length fails nothing', async () => {
    const world = await testWorld(store, { settings: { 'conductor.scheduler.start-retry-time': '5s' } });
    world.engine.answer = ({ request }) => ({
      kind: 'deferred',
      reason: 'busy',
      outage: request.input._startedByScheduler === 'away',
    });
    for (const name of ['busy', 'away']) await world.save(name, '1 0 0 * * *');
    await world.runTo(12);
    expect(await world.node.timeline.executions('busy', 5)).toMatchObject([
      { state: 'FAILED', reason: 'Gave up after 6 s: busy' },
    ]);
    expect(await world.states('away')).toEqual(['POLLED']);
  });

  test('requeue ends the wait for a retry', async () => {
    const world = await testWorld(store);
    world.engine.answer = () => ({ kind: 'deferred', reason: 'busy', retryAt: at(3000) });
    await world.save('a', '1 0 0 * * *');
    await world.runTo(2);
    world.engine.answer = () => undefined;
    expect(await world.node.admin.requeue()).toHaveLength(1);
    await world.quiet();
    expect(world.started('a')).toEqual([1]);
  });

  test('one request that makes a whole batch throw does not hold the others for long', async () => {
    const world = await testWorld(store);
    const start = world.engine.start.bind(world.engine);
    world.engine.start = async (starts) => {
      if (starts.some(({ request }) => request.input.poison)) throw new Error('poisoned');
      return start(starts);
    };
    await world.save('bad', '1 0 0 * * *', { input: { poison: true } });
    await world.save('good', '1 0 0 * * *');
    await world.runTo(4);
    expect([await world.states('bad'), await world.states('good')]).toEqual([['POLLED'], ['EXECUTED']]);
  });

  test('while the engine is away nothing is claimed', async () => {
    const world = await testWorld(store);
    await world.save('a', EVERY_TEN);
    world.engine.isDown = true;
    await world.jumpTo(35);
    expect(await world.states('a')).toEqual([]);
    world.engine.isDown = false;
    await world.runTo(36);
    expect(await world.states('a')).toEqual(['SKIPPED', 'EXECUTED']);
  });

  test.for([
    '{"broken',
    'null',
    '{"cronExpression":"0 0 *","startWorkflowRequest":{"name":"job"}}',
    '{"cronExpression":"* * * * * *"}',
  ])('one damaged row of twenty (%s) is set aside and reported, and can be saved over or deleted', async (damage) => {
    const world = await testWorld(store);
    const { schedules, admin } = world.node;
    for (const index of range(1, 21)) await world.save(`s${index}`, EVERY_TEN);
    await sql`UPDATE workflow_schedule SET json_data = ${damage} WHERE schedule_name IN ('s1', 's21')`.execute(
      world.database.query,
    );
    await schedules.deleteSchedule('s21');
    await world.runTo(10);
    expect(world.engine.runs.size).toBe(19);
    expect((await admin.state()).unreadableSchedules).toBe(1);
    const all = await schedules.getAllSchedules();
    expect([all.length, all.filter(({ unreadable }) => unreadable).map(({ name }) => name)]).toEqual([20, ['s1']]);
    await expect(schedules.pauseSchedule('s1')).rejects.toThrow('Save over it or delete it');

    await world.save('s1', EVERY_TEN);
    await world.runTo(20);
    expect([world.started('s1'), (await admin.state()).unreadableSchedules]).toEqual([[20], 0]);
  });

  test("rows with only Conductor's columns fire and are recovered", async () => {
    const world = await testWorld(store);
    const json = JSON.stringify({ name: 'a', cronExpression: EVERY_TEN, startWorkflowRequest: { name: 'job' } });
    await sql`INSERT INTO workflow_schedule (schedule_name, workflow_name, json_data, next_run_time)
      VALUES ('a', 'job', ${json}, ${at(10)})`.execute(world.database.query);
    await sql`INSERT INTO workflow_schedule_execution (execution_id, schedule_name, scheduled_time, execution_time, state)
      VALUES ('x', 'a', ${at(0)}, ${at(0)}, 'POLLED'), ('y', 'gone', ${at(0)}, ${at(0)}, 'POLLED')`.execute(
      world.database.query,
    );
    await world.runTo(10);
    expect([world.started('a'), await world.states('gone')]).toEqual([[0, 10], ['FAILED']]);
  });
});

onEachStore('pruning', (store) => {
  test('records past the threshold are cut to the maximum, newest kept', async () => {
    const world = await testWorld(store);
    await world.save('a', '*/2 * * * * *');
    await world.runTo(21.5);
    expect(await world.records('a')).toHaveLength(10);
    await world.runTo(23.5);
    const kept = await world.records('a');
    expect(kept.map(({ scheduledTime }) => scheduledTime)).toEqual(range(14, 22, 2).map(at));
    expect(await world.states('a')).toHaveLength(11);
  });

  test('a lowered limit applies after a restart, also to schedules that no longer fire', async () => {
    const world = await testWorld(store);
    await world.save('a', '1-8 0 0 * * *');
    await world.runTo(9);
    world.node.kill();
    await world.addNode({
      settings: {
        'conductor.scheduler.archival-max-records': 2,
        'conductor.scheduler.archival-max-record-threshold': 3,
      },
    });
    expect(await world.records('a')).toHaveLength(2);
  });

  test('old records go by age, but a POLLED record never does', async () => {
    const world = await testWorld(store, { settings: { 'conductor.scheduler.archival-max-age': '1h' } });
    world.engine.answer = ({ request }) =>
      request.input.stuck ? { kind: 'deferred', reason: 'away', retryAt: at(9999) } : undefined;
    await world.save('a', '10,20 0 0 * * *');
    await world.save('stuck', '10 0 0 * * *', { input: { stuck: true } });
    await world.jumpTo(30);
    await world.jumpTo(3500);
    expect(await world.records('a')).toHaveLength(1);
    await world.jumpTo(3700);
    expect([await world.records('a'), await world.records('stuck')]).toMatchObject([[], [{ state: 'POLLED' }]]);
  });
});
