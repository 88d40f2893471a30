/** One schedule's trouble stays its own. */

import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { schedulerStores } from '../../src/storage/scheduler/stores.js';
import { onEachStore } from '../support/stores.js';
import { at, range, testWorld } from './world.js';

const EVERY_TEN = '*/10 * * * * *';
const BUFFERED = { input: { takes: 5000 }, policy: { overlap: 'buffer-all' } };

onEachStore('damaged rows', (store) => {
  test.for(['{"broken', '{"dates":5,"ranges":[null]}'])(
    'a damaged calendar (%s) holds only the schedules that use it, until it is saved again',
    async (damage) => {
      const world = await testWorld(store);
      const { calendars, schedules, admin } = world.node;
      await calendars.save('off', { dates: [], ranges: [] });
      await world.save('user', EVERY_TEN, { runCatchupScheduleInstances: true, policy: { excludeCalendars: ['off'] } });
      await world.save('other', EVERY_TEN);
      await sql`UPDATE schedule_calendar SET json_data = ${damage}`.execute(world.database.query);
      await world.runTo(10);
      expect([world.started('user'), world.started('other')]).toEqual([[], [10]]);
      expect((await admin.state()).unreadableSchedules).toBe(1);
      expect(await schedules.getAllSchedules()).toHaveLength(2);
      expect(await calendars.list()).toMatchObject([{ name: 'off', unreadable: expect.any(String) }]);

      await calendars.save('off', { dates: [], ranges: [] });
      await world.jumpTo(71);
      await world.runTo(72);
      expect([world.started('user'), (await admin.state()).unreadableSchedules]).toEqual([range(10, 70, 10), 0]);
    },
  );

  test('a damaged backfill is shown as cancelled, and others go on', async () => {
    const world = await testWorld(store);
    const { backfills } = world.node;
    for (const name of ['bad', 'good']) {
      await world.save(name, EVERY_TEN);
      await backfills.start(name, { from: at(-290), to: at(0) });
    }
    await world.quiet();
    await sql`UPDATE schedule_backfill SET json_data = '{' WHERE schedule_name = 'bad'`.execute(world.database.query);
    await world.runTo(1);
    expect(world.started('good')).toHaveLength(30);
    expect(await backfills.list('bad')).toMatchObject([{ state: 'CANCELLED' }]);
  });

  test.for(['{"gaps":5}', '{"gaps":[null]}', '{"waiting":"x"}'])(
    'damaged notes (%s) set one row aside',
    async (notes) => {
      const world = await testWorld(store);
      for (const name of ['bad', 'good']) await world.save(name, EVERY_TEN);
      await sql`UPDATE workflow_schedule SET notes_json = ${notes} WHERE schedule_name = 'bad'`.execute(
        world.database.query,
      );
      await world.runTo(10);
      expect([world.started('good'), (await world.node.admin.state()).unreadableSchedules]).toEqual([[10], 1]);
    },
  );

  test('the slots that waited go on when a damaged schedule is saved over', async () => {
    const world = await testWorld(store);
    await world.save('a', '1-2 0 0 * * *', BUFFERED);
    await world.runTo(3);
    await sql`UPDATE workflow_schedule SET json_data = '{'`.execute(world.database.query);
    await world.runTo(4);
    await world.save('a', '1-2 0 0 * * *', BUFFERED);
    expect(await world.states('a')).toEqual(['EXECUTED', 'WAITING']);
    await world.runTo(8);
    expect(world.started('a')).toEqual([1, 2]);
  });

  test('a row in which another program wrote null for what is unset fires', async () => {
    const world = await testWorld(store);
    const json = { cronExpression: EVERY_TEN, startWorkflowRequest: { name: 'job' }, policy: null, pausedUntil: null };
    await sql`INSERT INTO workflow_schedule (schedule_name, workflow_name, json_data, next_run_time)
      VALUES ('a', 'job', ${JSON.stringify(json)}, ${at(10)})`.execute(world.database.query);
    await world.runTo(10);
    await world.node.schedules.pauseSchedule('a');
    await world.runTo(20);
    expect(world.started('a')).toEqual([10]);
  });
});

onEachStore('trouble with one run', (store) => {
  test.for([
    ['fails', async () => Promise.reject(new Error('500'))],
    ['hangs', (world) => world.unwatched(world.clock.sleep(60_000))],
  ])('a look-up that %s holds only that schedule at the gate', async ([, trouble]) => {
    const world = await testWorld(store);
    const statuses = world.engine.statuses.bind(world.engine);
    world.engine.statuses = async (ids) => {
      if (ids.some((id) => world.engine.runs.get(id).name === 'bad')) await trouble(world);
      return statuses(ids);
    };
    await world.save('bad', '1-2 0 0 * * *', { policy: { overlap: 'skip' } });
    await world.save('good', '1,3,4 0 0 * * *', { policy: { overlap: 'skip' } });
    await world.runTo(4.5);
    expect([world.started('bad'), world.started('good')]).toEqual([[1], [1, 3, 4]]);
  });

  test('a retry that a deleted schedule left does not hold a new one of that name', async () => {
    const world = await testWorld(store);
    world.engine.answer = ({ request }) => (request.input.stuck ? { kind: 'deferred', reason: 'busy' } : undefined);
    await world.save('a', '* * * * * *', { input: { stuck: true } });
    await world.runTo(1.5);
    await world.node.schedules.deleteSchedule('a');
    await world.save('a', '* * * * * *');
    await world.runTo(3);
    expect(world.started('a')).toEqual([2, 3]);
  });

  test("a start that happened is not overwritten by a later holder's failure", async () => {
    const world = await testWorld(store);
    world.engine.answer = () => ({ kind: 'deferred', reason: 'busy', retryAt: at(50) });
    await world.save('a', '1 0 0 * * *');
    await world.runTo(2);
    const leases = schedulerStores(world.database).leases;
    const [claim] = (await leases.takeUp(at(50), { holder: 'second', until: at(56) }, { rows: 1, bytes: 0 })).claims;
    await leases.settle([{ claim, holder: 'first', state: 'EXECUTED', workflowId: 'run' }]);
    await leases.settle([{ claim, holder: 'second', state: 'FAILED', reason: 'outcome unknown' }]);
    expect(await world.node.dao.readExecutionRecord('default', claim.executionId)).toMatchObject({ state: 'EXECUTED' });
  });
});
