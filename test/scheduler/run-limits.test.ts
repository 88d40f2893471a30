import { expect, test } from 'vitest';
import { onEachStore } from '../support/stores.js';
import { at, range, testWorld } from './world.js';

const inGroup = (limit, takes, more = {}) => ({
  input: { takes },
  policy: { concurrency: { group: 'db', limit }, ...more },
});

function mostAtOnce({ engine }) {
  const runs = [...engine.runs.values()];
  return Math.max(
    ...runs.map(({ startedAt }) => runs.filter((run) => run.startedAt <= startedAt && startedAt < run.endsAt).length),
  );
}

onEachStore('limits on runs', (store) => {
  test('a timeout ends a run as timed-out, also one that began before it was set or is retried', async () => {
    const world = await testWorld(store);
    await world.save('a', '1 0 0 * * *', { input: { takes: 1e6 } });
    await world.save('quick', '1 0 0 * * *', { input: { takes: 2000 }, policy: { timeout: '3s' } });
    await world.runTo(2);
    await world.save('a', '1 0 0 * * *', { policy: { timeout: '3s' } });
    await world.runTo(5);
    const [run] = world.engine.of('a');
    expect([run.endsAt, await world.outcomes('a'), await world.outcomes('quick')]).toEqual([
      at(4),
      ['1 timed-out'],
      ['1 completed'],
    ]);
    run.endsAt = at(1e6);
    await world.runTo(11);
    expect(await world.outcomes('a')).toEqual(['1 running']);
    await world.runTo(14);
    expect(await world.outcomes('a')).toEqual(['1 timed-out']);
  });

  test('a group runs at most its lowest limit at once on three nodes, oldest slot first', async () => {
    const world = await testWorld(store, { nodes: 3 });
    for (const index of range(1, 6))
      await world.save(`s${index}`, `${index > 3 ? 1 : 2} 0 0 * * *`, inGroup(index === 1 ? 2 : 5, 1500));
    await world.runTo(2.2);
    const waiting = (await world.node.runs.list({ outcomes: ['waiting'] })).results;
    expect(waiting).toHaveLength(4);
    expect(waiting[0]).toMatchObject({ skipReason: 'concurrency', reason: expect.stringContaining("group 'db'") });
    await world.runTo(9);
    const slots = [...world.engine.runs.values()].sort((a, b) => a.startedAt - b.startedAt || a.slot - b.slot);
    expect([slots.map(({ slot }) => slot), mostAtOnce(world)]).toEqual([[1, 1, 1, 2, 2, 2].map(at), 2]);
  });

  test('a slot that is paused, or waits for something else, does not hold up its group', async () => {
    const world = await testWorld(store);
    await world.save('upstream', '1 0 0 * * *', { input: { takes: 1e6 } });
    await world.save('first', '1 0 0 * * *', { input: { takes: 3000 } });
    await world.save('dependent', '2 0 0 * * *', inGroup(1, 0, { dependsOn: [{ schedule: 'upstream' }] }));
    await world.save('paused', '2 0 0 * * *', inGroup(1, 0));
    await world.save('last', '3 0 0 * * *', inGroup(1, 0));
    await world.runTo(1.5);
    await world.save('first', '1 0 0 * * *', inGroup(1, 0));
    await world.runTo(3.5);
    await world.node.schedules.pauseSchedule('paused');
    await world.runTo(6);
    expect(['dependent', 'paused', 'last'].map((name) => world.started(name))).toEqual([[], [], [3]]);
    await world.node.schedules.resumeSchedule('paused');
    await world.runTo(8);
    expect(world.started('paused')).toEqual([2]);
  });
});

onEachStore('bounds on firing', (store) => {
  test('large inputs are claimed a few at a time, after the small schedules of any later slot', async () => {
    const world = await testWorld(store, { settings: { 'conductor.scheduler.poll-batch-size': 100 } });
    const batches = [];
    const start = world.engine.start.bind(world.engine);
    world.engine.start = (starts, startLog) => {
      batches.push(starts.map(({ request }) => request.input._startedByScheduler[0]).join(''));
      return start(starts, startLog);
    };
    for (const index of range(1, 5)) await world.save(`L${index}`, '1 0 0 * * *', { input: { text: 'x'.repeat(1e6) } });
    await world.save('small', '2 0 0 * * *');
    await world.jumpTo(2);
    await expect.poll(() => batches).toEqual(['sLL', 'LL', 'L']);
  });

  test('no slot starts once a pause of all firing has returned, though its check began before', async () => {
    const world = await testWorld(store);
    await world.save('a', '1-2 0 0 * * *', { input: { takes: 2000 }, policy: { overlap: 'buffer-all' } });
    await world.runTo(2.99);
    const statuses = world.engine.statuses.bind(world.engine);
    world.engine.statuses = async (ids) => {
      await world.node.admin.setFiringPaused(true);
      return statuses(ids);
    };
    await world.jumpTo(4);
    await world.runTo(5);
    expect(await world.outcomes('a')).toEqual(['1 completed', '2 waiting']);
    world.engine.statuses = statuses;
    await world.node.admin.setFiringPaused(false);
    await world.runTo(6);
    expect(world.started('a')).toEqual([1, 2]);
  });
});
