import { sql } from 'kysely';
import { expect, it } from 'vitest';
import { onEachStore } from '../support/stores.js';
import { at, range, T0, testWorld } from './world.js';

const HOUR = 3600;
const DAY = 24 * HOUR;
const MONTH = 30 * DAY;

const warningOf = (world) => world.node.checks.find(({ name }) => name === 'schedule-times').health().warning;
const reasonsOf = async (world, name) =>
  (await world.node.timeline.executions(name, 100)).map(({ detail }) => detail).join();

async function restartAt(world, seconds, whileDown = async () => {}) {
  world.node.kill();
  await world.quiet();
  await whileDown();
  world.clock.set(at(seconds));
  await world.addNode();
}

onEachStore('a clock that was wrong', (store) => {
  it.each(['running', 'restarted'])('goes back into the missed slots while %s, and repeats none', async (how) => {
    const world = await testWorld(store);
    await world.save('fast', '*/2 * * * * *');
    await world.save('daily', '0 0 9 * * *');
    await world.runTo(4);
    await world.jumpTo(MONTH);
    await world.runTo(MONTH + 2);
    await (how === 'running' ? world.jumpTo(9) : restartAt(world, 9));
    await world.runTo(12);
    expect(world.started('fast')).toEqual([2, 4, MONTH, MONTH + 2, 10, 12]);
    expect((await world.skipped('fast'))[0]).toEqual(['missed', 6, 8, 2]);
    expect(await reasonsOf(world, 'fast')).toContain('the clock went back by at least 30 days');
    expect(warningOf(world)).toBeUndefined();

    // The same mistake once more, and then the real time arrives.
    await world.jumpTo(2 * MONTH);
    await world.jumpTo(9 * HOUR - 1);
    await world.runTo(9 * HOUR);
    await world.jumpTo(MONTH - 2);
    await world.runTo(MONTH + 4);
    expect(world.started('fast').slice(6)).toEqual([2 * MONTH, 9 * HOUR, MONTH - 2, MONTH + 4]);
    expect(world.started('daily')).toEqual([29, 59, 0].map((day) => day * DAY + 9 * HOUR).concat(28 * DAY + 9 * HOUR));
  });

  it('repeats neither a slot that ran nor one that was backfilled when it is set back', async () => {
    const world = await testWorld(store);
    await world.save('job', '0 * * * * *');
    await world.jumpTo(60);
    await world.jumpTo(360);
    await world.node.backfills.start('job', { from: at(180), to: at(240) });
    await world.runTo(362);
    await world.jumpTo(0);
    expect(warningOf(world)).toContain('1 schedule is silent for 2 minutes');
    for (const seconds of range(60, 420, 60)) await world.jumpTo(seconds);
    expect(world.started('job')).toEqual([60, 360, 180, 240, 120, 300, 420]);
  });

  it('does not let a run from the future hide a failure', async () => {
    const world = await testWorld(store);
    await world.save('job', '0 * * * * *');
    await world.jumpTo(MONTH);
    await world.runTo(MONTH + 5);
    await world.jumpTo(30);
    world.engine.answer = () => ({ kind: 'refused', reason: 'no such workflow' });
    await world.jumpTo(60);
    expect(await world.database.query.selectFrom('schedule_problem').select('problem').execute()).toEqual([
      { problem: 'failed' },
    ]);
  });

  it('follows, times out and retries the runs that began while it was ahead', async () => {
    const world = await testWorld(store);
    const policy = { concurrency: { group: 'db', limit: 1 } };
    await world.save('grouped', '0 * * * * *', { input: { takes: 1e6 }, policy });
    await world.save('hangs', '0 * * * * *', { input: { takes: 1e6 }, policy: { timeout: '20s' } });
    await world.save('retried', '0 * * * * *');
    const busy = { kind: 'deferred', reason: 'busy' };
    world.engine.answer = ({ request }) => (request.input._startedByScheduler === 'retried' ? busy : undefined);
    await world.jumpTo(MONTH);
    await world.runTo(MONTH + 3);
    world.engine.answer = () => undefined;
    world.engine.of('grouped')[0].endsAt = 0;
    await world.jumpTo(35);
    await world.runTo(61);
    expect(world.engine.of('hangs')[0]).toMatchObject({ ends: 'TERMINATED', endsAt: at(55) });
    for (const name of ['grouped', 'retried']) expect(world.started(name)).toEqual([MONTH, 60]);
  });

  it('says how long a schedule is silent when catch-up has run its future slots', async () => {
    const world = await testWorld(store);
    await world.save('job', '0 0 0 * * *', { runCatchupScheduleInstances: true });
    await world.jumpTo(5 * DAY);
    await world.runTo(5 * DAY + 2);
    await restartAt(world, 10);
    expect(warningOf(world)).toContain('silent for 6 days, until 2027-01-10T00:00:00.000Z');
    expect(await reasonsOf(world, 'job')).toContain('silent for 6 days');
    await world.jumpTo(DAY);
    await world.jumpTo(6 * DAY);
    expect([world.started('job'), warningOf(world)]).toEqual([range(DAY, 6 * DAY, DAY), undefined]);
  });
});

onEachStore('a change of zone data', (store) => {
  it('moves stored times to the same local time, and loses and repeats nothing', async () => {
    const world = await testWorld(store);
    const zoneId = 'America/Vancouver';
    // Each as older data would have left it. By ours, 09:00 is 16:00 UTC.
    const stored = {
      earlier: ['0 0 9 * * *', 17, -480],
      overdue: ['0 0 8,9 * * *', 16, -480],
      later: ['0 0 9 * * *', 24 + 15, -360, 15],
      hourly: ['0 0 * * * *', 16, -480, 15],
    };
    for (const [name, [cron]] of Object.entries(stored)) await world.save(name, cron, { zoneId });
    await restartAt(world, 15.5 * HOUR, async () => {
      await sql`DELETE FROM downbeat_fact WHERE name = 'zone-data'`.execute(world.database.query);
      for (const [name, [, hour, offset, lastHour]] of Object.entries(stored)) {
        const cursor = at(hour * HOUR);
        const notes_json = JSON.stringify({ offsets: { cursor, minutes: [offset] } });
        const row = { next_run_time: cursor, last_slot: lastHour ? at(lastHour * HOUR) : null, notes_json };
        await world.database.query
          .updateTable('workflow_schedule')
          .set(row)
          .where('schedule_name', '=', name)
          .execute();
      }
    });
    await world.runTo(15.5 * HOUR + 2);
    for (const hour of [16, 17]) await world.jumpTo(hour * HOUR);
    const hours = Object.keys(stored).map((name) => world.started(name).map((seconds) => seconds / HOUR));
    expect(hours).toEqual([[16], [15, 16], [], [16, 17]]);
    expect((await world.node.schedules.getSchedule('later')).nextRunTime).toBe(T0 + 40 * HOUR * 1000);
  });
});
